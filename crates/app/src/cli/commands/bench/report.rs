//! Prints what was measured.

use std::fmt::Write;
use std::time::Duration;

use kineograph::Result;

use super::measure::Costs;
use kineograph_demos::cli::console;

pub struct Row {
    /// The workload, with the flags that set it apart.
    pub name: String,
    pub sprites: usize,
    pub costs: Costs,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn to_json(adapter: &str, Row { name, sprites, costs }: &Row) -> serde_json::Value {
    serde_json::json!({
        "workload": name,
        "adapter": adapter,
        "sprites": sprites,
        "frame_ms": milliseconds(costs.total),
        "cpu_ms": milliseconds(costs.cpu),
        "fill_ms": milliseconds(costs.fill),
        "device_ms": costs.device.map(milliseconds),
        "draws": costs.stats.draws,
        "uploaded_bytes": costs.stats.uploaded_bytes,
    })
}

pub fn print_one(adapter: &str, row: &Row, json: bool) -> Result<()> {
    if json {
        return console::result(to_json(adapter, row));
    }
    let Row { sprites, costs: Costs { fill, cpu, total, device, stats }, .. } = *row;
    let [fill, cpu, total] = [fill, cpu, total].map(milliseconds);
    let device = device.map_or("unknown".to_owned(), |time| format!("{:.2} ms", milliseconds(time)));
    console::result(format_args!(
        "adapter   {adapter}\nsprites   {sprites}\nframe     {total:.2} ms\ncpu       {cpu:.2} ms\nfill      {fill:.2} ms\n\
         device    {device}\ndraws     {}\nuploaded  {} bytes",
        stats.draws, stats.uploaded_bytes
    ))
}

/// As a Markdown table, which is also aligned as plain text.
pub fn print_table(adapter: &str, rows: &[Row], json: bool) -> Result<()> {
    if json {
        return console::result(rows.iter().map(|row| to_json(adapter, row)).collect::<serde_json::Value>());
    }
    let mut text = format!("Median milliseconds a frame, with {adapter}\n");
    let mut add = |name: &str, cells: [String; 7]| {
        let _ = write!(text, "\n| {name:16} |");
        for cell in &cells {
            text += &format!(" {cell:>8} |");
        }
    };
    add("", ["sprites", "frame", "cpu", "fill", "device", "draws", "bytes"].map(str::to_owned));
    add(&"-".repeat(16), ["-------:"; 7].map(str::to_owned));
    for Row { name, sprites, costs } in rows {
        let [total, cpu, fill, device] = [Some(costs.total), Some(costs.cpu), Some(costs.fill), costs.device]
            .map(|time| time.map_or(String::new(), |time| format!("{:.2}", milliseconds(time))));
        add(
            name,
            [
                sprites.to_string(),
                total,
                cpu,
                fill,
                device,
                costs.stats.draws.to_string(),
                costs.stats.uploaded_bytes.to_string(),
            ],
        );
    }
    console::result(text)
}
