//! One table, saved in many ways, gives one report.

use rust_xlsxwriter::Workbook;
use serde_json::Value;

use crate::support::*;

fn rewrite(
    table: &str,
    separator: &str,
    change: impl Fn(usize, Vec<String>) -> Vec<String>,
) -> String {
    let line = |(row, line): (usize, &str)| {
        change(row, line.split(',').map(str::to_owned).collect()).join(separator) + "\n"
    };
    table.lines().enumerate().map(line).collect()
}

fn each_cell(table: &str, separator: &str, change: impl Fn(usize, &str) -> String) -> String {
    rewrite(table, separator, |row, cells| {
        cells.iter().map(|cell| change(row, cell)).collect()
    })
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn workbook(table: &str) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .write(0, 0, "Notes come first")
        .unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "A title").unwrap();
    for (line, row) in table.lines().zip(3..) {
        for (cell, column) in line.split(',').zip(1..) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

fn variants(table: &str) -> Vec<(&'static str, Vec<u8>)> {
    let is_whole = |cell: &str| cell.parse::<u64>().is_ok();
    let as_r = |cell: &str| {
        if cell.parse::<f64>().is_ok() {
            cell.to_owned()
        } else {
            format!("\"{cell}\"")
        }
    };
    let from_r = |separator, corner: &'static [&str]| {
        rewrite(table, separator, move |row, cells| {
            let name = if row == 0 {
                corner.iter().map(|&corner| corner.to_owned()).collect()
            } else {
                vec![format!("\"{row}\"")]
            };
            name.into_iter()
                .chain(cells.iter().map(|cell| as_r(cell)))
                .collect()
        })
    };
    let (header, rows) = table.split_once('\n').unwrap();
    let (upper, lower) = rows.split_at(rows.match_indices('\n').nth(2).unwrap().0 + 1);
    let tabs = table.replace(',', "\t").replace('\n', "\r\n");
    let texts = [
        (
            "semicolons and decimal commas",
            table.replace(',', ";").replace('.', ","),
        ),
        ("tabs and CRLF", tabs.clone()),
        ("CR alone", table.replace('\n', "\r")),
        ("no last line end", table.trim_end().to_owned()),
        ("a BOM", format!("\u{feff}{table}")),
        ("a sep= line", format!("sep=~\n{}", table.replace(',', "~"))),
        (
            "titles",
            format!("The \"big study, 2026\n\nExported: 1/2/2026;by factor\n{table}"),
        ),
        ("empty rows", table.replace('\n', "\n\n,,,\n")),
        (
            "padding",
            each_cell(table, ",", |_, cell| format!(" {cell}\u{a0}")),
        ),
        (
            "header case and spaces",
            each_cell(table, ",", |row, cell| {
                if row == 0 {
                    cell.to_uppercase().replace('_', " ")
                } else {
                    cell.into()
                }
            }),
        ),
        (
            "columns reversed",
            rewrite(table, ",", |_, cells| cells.into_iter().rev().collect()),
        ),
        (
            "extra columns",
            rewrite(table, ",", |row, cells| {
                [
                    vec![if row == 0 {
                        "date".into()
                    } else {
                        format!("{row}/1/26")
                    }],
                    cells,
                    vec!["\"a, \"\"b\"\"\"".into(), String::new()],
                ]
                .concat()
            }),
        ),
        (
            "60.0",
            each_cell(table, ",", |_, cell| {
                if is_whole(cell) {
                    format!("{cell}.0")
                } else {
                    cell.replace('|', ".0 | ")
                }
            }),
        ),
        (
            "60,00",
            each_cell(table, ";", |_, cell| {
                if is_whole(cell) {
                    format!("{cell},00")
                } else {
                    cell.replace("=5", " = 5")
                }
            }),
        ),
        ("write.csv", from_r(",", &["\"\""])),
        ("write.table", from_r(" ", &[])),
        (
            "rows moved",
            format!(
                "{header}\n{}{upper}{}",
                &lower[..=lower.find('\n').unwrap()],
                &lower[lower.find('\n').unwrap() + 1..]
            ),
        ),
        ("decomposed accents", table.replacen('Å', "A\u{30a}", 1)),
    ];
    let binary = [
        (
            "UTF-16 LE",
            utf16(&format!("\u{feff}{tabs}"), u16::to_le_bytes),
        ),
        ("UTF-16 BE with no BOM", utf16(table, u16::to_be_bytes)),
        ("Windows-1252", table.chars().map(|c| c as u8).collect()),
        ("xlsx", workbook(table)),
    ];
    texts
        .into_iter()
        .map(|(name, text)| (name, text.into_bytes()))
        .chain(binary)
        .collect()
}

fn report(file: &[u8]) -> Result<Value, String> {
    analyse_all(&[file], &quick())
        .map(|analysis| to_json(&analysis))
        .map_err(|problem| problem.to_string())
}

#[test]
fn every_dialect_gives_the_same_report() {
    let votes = votes(9, |who, condition| {
        Some((who * who + condition * condition) % 3)
    });
    for table in [&*votes, THESIS, ESSAY] {
        let original = report(table.as_bytes()).unwrap();
        for (name, variant) in variants(table) {
            let found = report(&variant);
            assert!(
                found.as_ref() == Ok(&original),
                "{name}, of {}: {:?}",
                table.lines().next().unwrap(),
                found.err()
            );
        }
    }
}

#[test]
fn a_long_utf16_file_is_read_across_its_pieces() {
    let table = votes(900, |who, _| Some(who % 3))
        .replace("Åsa", "🐟")
        .replace('\n', "\r\n");
    assert_eq!(
        report(&utf16(&format!("\u{feff}{table}"), u16::to_le_bytes)).unwrap()["tables"][3]["observed"],
        serde_json::json!([900, 900, 900])
    );
}

#[test]
fn thousands_are_settled_by_the_rest_of_their_column() {
    let mean = |times: [&str; 2]| {
        report(
            format!(
                "initial_infected;separation;replicate;time_ms\n1;100;1;{}\n1;100;2;{}\n",
                times[0], times[1]
            )
            .as_bytes(),
        )
        .map(|report| report["cells"][0]["time_ms"]["estimate"].clone())
    };
    assert_close(&mean(["23.500", "24.500,0"]).unwrap(), 24_000.0);
    assert_close(&mean(["900,500", "1099,5"]).unwrap(), 1_000.0);
    assert_close(&mean(["23 500", "24\u{a0}500"]).unwrap(), 24_000.0);
    assert_says(
        &mean(["23.500", "24.500"]).unwrap_err(),
        &["row 2", "`23.500`", "thousands"],
    );
}

#[test]
fn spreadsheet_booleans_are_the_levels_true_and_false() {
    let table = "participant;factor;options;choice;analysed\nA;predator;true|false;SANT;SANT\nB;predator;false|true;FALSE;TRUE\nC;predator;false|true;True;1\nC;;;;FALSKT\n";
    let report = report(table.as_bytes()).unwrap();
    assert_eq!(
        (&report["tables"][0]["observed"], &report["unanalysed_rows"]),
        (&serde_json::json!([1, 2]), &serde_json::json!(1))
    );
}

#[test]
fn what_is_passed_over_or_counted_once_is_a_warning() {
    let (first, all) = (votes(3, |_, _| Some(0)), votes(5, |_, _| Some(0)));
    let joined = format!("{first}# second day\n{}", first.replace("Åsa", "Bo"));
    assert_says(
        &words(&report(joined.as_bytes()).unwrap()),
        &[
            "row 11: passed over the comment",
            "row 12: passed over a repeat of the header",
        ],
    );
    let overlapping = to_json(&analyse_all(&[first.as_bytes(), all.as_bytes()], &quick()).unwrap());
    assert_eq!(overlapping["votes"], 15);
    assert_says(&words(&overlapping), &["9 votes are copies"]);
}
