//! A LaTeX document with booktabs tables, for pdfLaTeX, XeLaTeX or LuaLaTeX.

use super::spans;
use crate::document::{Document, Item, Table};

const PREAMBLE: &str = include_str!("preamble.tex");
/// A longer table runs over pages.
const MAX_ROWS_ON_A_PAGE: usize = 35;

pub(super) fn render(document: &Document) -> String {
    let banner = document.banner.as_deref().map(inline);
    let mut text: String = banner
        .iter()
        .map(|banner| format!("% {banner}\n"))
        .collect();
    text += PREAMBLE;
    let mut blocks = vec!["\\begin{document}".to_owned()];
    blocks.extend(banner.map(|banner| {
        format!("\\noindent\\fbox{{\\parbox{{0.97\\linewidth}}{{\\bfseries {banner}}}}}\\bigskip")
    }));
    blocks.push(format!(
        "{{\\LARGE\\raggedright {}\\par}}",
        inline(&document.title)
    ));
    blocks.push(inline(&document.summary));
    blocks.extend(
        document
            .notices
            .iter()
            .map(|notice| format!("\\textbf{{Note.}} {}", inline(notice))),
    );
    blocks.push("\\section*{Findings}".into());
    blocks.extend(document.findings.iter().map(|finding| {
        format!(
            "\\textbf{{{}}} {}",
            inline(&finding.headline),
            inline(&finding.evidence)
        )
    }));
    for (heading, items) in document.sections(true) {
        blocks.push(format!("\\section*{{{heading}}}"));
        blocks.extend(items.iter().filter_map(|item| match item {
            Item::Paragraph(text) => Some(inline(text)),
            Item::Table(found) => Some(table(found)),
            Item::Chart(_) => None,
        }));
    }
    blocks.push("\\end{document}\n".into());
    text + &blocks.join("\n\n")
}

fn table(table: &Table) -> String {
    let columns: String = table
        .columns
        .iter()
        .map(|column| if column.is_words { 'l' } else { 'r' })
        .collect();
    let line = |cells: Vec<String>| {
        // After a rule or a line break, a bracket or a star would be read as its argument.
        let guard = if cells
            .first()
            .is_some_and(|cell| cell.starts_with(['[', '*', '(']))
        {
            "{}"
        } else {
            ""
        };
        format!("{guard}{} \\\\\n", cells.join(" & "))
    };
    let head = format!(
        "\\toprule\n{}\\midrule\n",
        line(
            table
                .columns
                .iter()
                .map(|column| inline(&column.heading))
                .collect()
        )
    );
    let rows: Vec<String> = table
        .rows()
        .map(|row| line(row.map(|(_, cell)| inline(cell)).collect()))
        .collect();
    let caption = format!("\\caption{{{}}}", inline(&table.caption));
    let notes: Vec<String> = table.notes.iter().map(|note| inline(&note.text)).collect();
    let notes = if notes.is_empty() {
        String::new()
    } else {
        format!("\\tablenote{{{}}}\n", notes.join("\n"))
    };
    let body = format!("{}\\bottomrule\n", rows.concat());
    if rows.len() > MAX_ROWS_ON_A_PAGE {
        format!(
            "{{\\footnotesize\\begin{{longtable}}{{{columns}}}\n{caption} \\\\\n{head}\\endfirsthead\n{head}\\endhead\n{body}\\end{{longtable}}}}\n{notes}"
        )
    } else {
        format!(
            "\\begin{{table}}[H]\n{caption}\n\\fitwidth{{\\begin{{tabular}}{{{columns}}}\n{head}{body}\\end{{tabular}}}}\n{notes}\\end{{table}}"
        )
    }
}

fn inline(text: &str) -> String {
    spans(text)
        .map(|(is_italic, text)| {
            if is_italic {
                format!("\\textit{{{}}}", escape(&text))
            } else {
                escape(&text)
            }
        })
        .collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut chars = text.chars().peekable();
    let mut previous = ' ';
    while let Some(c) = chars.next() {
        let next = chars.peek().copied().unwrap_or(' ');
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '-' if next.is_ascii_digit() && matches!(previous, ' ' | '[' | '(')
                || next == '.' && previous == ' ' =>
            {
                escaped.push_str("$-$")
            }
            // Keeps a pair of these from becoming a dash or a quotation mark.
            '-' | ',' | '\'' if next == c => escaped.extend([c, '{', '}']),
            _ => match command(c) {
                Some(command) => escaped.push_str(command),
                None if c.is_ascii() || is_latin(c) => escaped.push(c),
                None => escaped.push_str(&format!("\\unicodechar{{{:04X}}}{{{c}}}", u32::from(c))),
            },
        }
        previous = c;
    }
    escaped
}

fn command(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => "\\textbackslash{}",
        '~' => "\\textasciitilde{}",
        '^' => "\\textasciicircum{}",
        '`' => "\\textasciigrave{}",
        '"' => "\\textquotedbl{}",
        '<' => "$<$",
        '>' => "$>$",
        '|' => "\\textbar{}",
        '–' => "--",
        '—' => "---",
        '‘' => "`",
        '’' => "'",
        '“' => "``",
        '”' => "''",
        '…' => "\\dots{}",
        'χ' => "$\\chi$",
        'η' => "$\\eta$",
        'ρ' => "$\\rho$",
        'α' => "$\\alpha$",
        '²' => "\\textsuperscript{2}",
        '×' => "$\\times$",
        '≥' => "$\\geq$",
        '≤' => "$\\leq$",
        '−' => "$-$",
        _ => return None,
    })
}

/// Whether pdfLaTeX can set it in the T1 encoding.
fn is_latin(c: char) -> bool {
    ('\u{a0}'..='\u{17e}').contains(&c) && !"ĦħĸĿŀŉŦŧ".contains(c)
}
