//! Writes values into a TOML document, in the style of what is there.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::geom::Color;

pub(super) fn hex(color: Color) -> Value {
    format!("{:02x}{:02x}{:02x}", color.r, color.g, color.b).into()
}

/// A whole number is written without a point.
pub(super) fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

pub(super) fn list<const N: usize>(numbers: [f32; N]) -> Value {
    // By way of its text, 0.1 stays 0.1 and does not become 0.10000000149.
    Array::from_iter(numbers.map(|value| number(value.to_string().parse().unwrap_or(f64::NAN)))).into()
}

/// Sets or removes a value. One that is replaced keeps its place and its comment.
pub(super) fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), Some(mut value)) => {
            value.decor_mut().clone_from(old.decor());
            *old = value;
        }
        (_, Some(value)) => _ = table.insert(key, Item::Value(value)),
        (_, None) => _ = table.remove(key),
    }
}

/// The `[[key]]` tables, however they were written.
pub(super) fn tables_of<'a>(document: &'a mut DocumentMut, key: &str) -> &'a mut ArrayOfTables {
    let item = document.entry(key).or_insert(Item::None);
    let tables =
        std::mem::take(item).into_array_of_tables().unwrap_or_else(|one| one.into_table().into_iter().collect());
    *item = Item::ArrayOfTables(tables);
    item.as_array_of_tables_mut().expect("it has just been set")
}

/// Changes the table `[section.name]`, which exists only while it has something in it.
pub(super) fn edit_entry(
    document: &mut DocumentMut,
    section: &str,
    name: &str,
    change: impl FnOnce(&mut dyn TableLike),
) {
    let mut heading = Table::new();
    heading.set_implicit(true);
    let item = document.entry(section).or_insert(Item::Table(heading));
    let fresh = if item.is_table() { Item::Table(Table::new()) } else { Item::Value(InlineTable::new().into()) };
    let Some(entries) = item.as_table_like_mut() else { return };
    let Some(entry) = entries.entry(name).or_insert(fresh).as_table_like_mut() else { return };
    change(entry);
    if entry.is_empty() {
        entries.remove(name);
    }
}

/// The same for a small table within another, which is written on one line.
pub(super) fn edit_inline(table: &mut dyn TableLike, key: &str, change: impl FnOnce(&mut dyn TableLike)) {
    let item = table.entry(key).or_insert(Item::Value(InlineTable::new().into()));
    let Some(inner) = item.as_table_like_mut() else { return };
    let count = inner.len();
    change(inner);
    if inner.is_empty() {
        table.remove(key);
    } else if let Some(inline) = item.as_inline_table_mut().filter(|inline| inline.len() != count) {
        inline.fmt();
    }
}
