//! Where each file of the repository is on the site. Names are from the repository's root, with `/` between parts.

pub enum Kind {
    Markdown,
    Picture,
    /// Any other file, or a folder.
    Source,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        match name.rsplit('.').next() {
            Some("md") => Self::Markdown,
            Some("gif" | "jpg" | "png" | "svg") => Self::Picture,
            _ => Self::Source,
        }
    }
}

/// The path from the site's root.
pub fn address(name: &str) -> String {
    match (Kind::of(name), name.strip_suffix("/README.md")) {
        (_, Some(folder)) => format!("{folder}/index.html"),
        (Kind::Markdown, _) => format!("{}.html", name.trim_end_matches(".md")),
        (Kind::Picture, _) => name.to_owned(),
        (Kind::Source, _) => format!("source/{name}.html"),
    }
}

/// The links of one page.
pub struct Links<'a> {
    page: &'a str,
    /// The names of the files that they lead to.
    pub found: Vec<String>,
}

impl<'a> Links<'a> {
    pub fn of(page: &'a str) -> Self {
        Self { page, found: Vec::new() }
    }

    /// Leads from the page to the site's root.
    pub fn root(&self) -> String {
        "../".repeat(address(self.page).matches('/').count())
    }

    /// Turns a link as GitHub would read it into one for the site.
    pub fn follow(&mut self, link: &str) -> String {
        let (path, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
        if path.is_empty() || link.contains("://") {
            return link.to_owned();
        }
        let mut parts: Vec<&str> = if path.starts_with('/') { Vec::new() } else { self.page.split('/').collect() };
        parts.pop();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        let name = parts.join("/");
        let link = format!("{}{}{anchor}", self.root(), address(&name));
        self.found.push(name);
        link
    }
}
