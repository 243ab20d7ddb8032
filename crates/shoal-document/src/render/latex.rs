//! A LaTeX document with booktabs tables and TikZ figures, for pdfLaTeX, XeLaTeX or LuaLaTeX.

use super::drawing::{Colour, Drawing, Point, Shape, px};
use super::figure::slug;
use super::outline::{Block, Extent, Outline};
use super::{spans, with_neighbours};
use crate::document::{Document, Finding};
use crate::table::Table;

const PREAMBLE: &str = include_str!("preamble.tex");
/// A longer table runs over pages.
const MAX_ROWS_ON_A_PAGE: usize = 35;
/// A figure's pixel, in points.
const PIXEL: f64 = 0.59;

pub fn render(document: &Document) -> String {
    let banner = document.banner.as_deref().map(inline);
    let comment = banner.as_ref().map(|banner| format!("% {banner}\n"));
    let mut blocks = vec!["\\begin{document}".to_owned()];
    blocks.extend(banner.map(|banner| {
        format!("\\noindent\\fbox{{\\parbox{{0.97\\linewidth}}{{\\bfseries {banner}}}}}\\bigskip")
    }));
    let title = inline(&document.title);
    blocks.push(format!("{{\\LARGE\\raggedright {title}\\par}}"));
    blocks.push(inline(&document.summary));
    for notice in &document.notices {
        blocks.push(format!("\\textbf{{Note.}} {}", inline(notice)));
    }
    let mut labels: Vec<String> = Vec::new();
    let mut label = |kind: &str, title: &str| {
        let plain = format!("{kind}:{}", slug(title));
        let earlier = labels.iter().filter(|&other| *other == plain).count();
        labels.push(plain.clone());
        if earlier == 0 {
            format!("\\label{{{plain}}}")
        } else {
            format!("\\label{{{plain}:{}}}", earlier + 1)
        }
    };
    for block in Outline::of(document, Extent::Whole).blocks() {
        blocks.push(match block {
            Block::Heading(name) => format!("\\section*{{{name}}}"),
            Block::Subheading(name) => format!("\\subsection*{{{}}}", inline(name)),
            Block::Finding(Finding { headline, evidence }) => {
                format!("\\textbf{{{}}} {}", inline(headline), inline(evidence))
            }
            Block::Paragraph(text) => inline(text),
            Block::List(entries) => {
                // Without the braces, an entry that begins with a bracket would become the label.
                let item = |entry: &String| format!("\\item{{}} {}\n", inline(entry));
                let items: String = entries.iter().map(item).collect();
                format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")
            }
            Block::Code(text) => format!("\\begin{{verbatim}}\n{text}\\end{{verbatim}}"),
            Block::Table(_, found) => table(found, &label("tab", &found.caption)),
            Block::Figure(_, figure) => format!(
                "\\begin{{figure}}[H]\n\\centering\n{}\\caption{{{}. {}}}{}\n\\end{{figure}}",
                tikz(&figure.drawing),
                inline(figure.title),
                inline(figure.caption),
                label("fig", figure.title)
            ),
        });
    }
    blocks.push("\\end{document}\n".into());
    comment.unwrap_or_default() + PREAMBLE + &blocks.join("\n\n")
}

fn tikz(drawing: &Drawing) -> String {
    let point = |&[x, y]: &Point| format!("({},{})", px(x), px(y));
    let colour =
        |[red, green, blue]: Colour| format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}");
    let points = |length: f64| format!("{:.2}pt", length * PIXEL);
    let command = |shape: &Shape| match shape {
        Shape::Disc {
            centre,
            radius,
            fill,
        } => format!(
            "\\fill[fill={}] {} circle[radius={}];\n",
            colour(*fill),
            point(centre),
            points(*radius)
        ),
        Shape::Path {
            points: corners,
            fill,
            stroke,
        } => {
            let mut options: Vec<String> = fill
                .iter()
                .map(|&fill| format!("fill={}", colour(fill)))
                .collect();
            if let Some(stroke) = stroke {
                options.push(format!(
                    "draw={},line width={}",
                    colour(stroke.colour),
                    points(stroke.width)
                ));
                let dashes = stroke.dashes.iter().zip(["on", "off"].iter().cycle());
                let dashes: Vec<_> = dashes
                    .map(|(&length, state)| format!("{state} {}", points(length.into())))
                    .collect();
                if !dashes.is_empty() {
                    options.push(format!("dash pattern={}", dashes.join(" ")));
                }
            }
            let end = if fill.is_some() { "--cycle" } else { "" };
            format!(
                "\\path[{}] {}{end};\n",
                options.join(","),
                corners.iter().map(point).collect::<Vec<_>>().join("--")
            )
        }
        Shape::Text(text) => format!(
            "\\node[anchor={},rotate={},text={}] at {} {{\\fontsize{{{size}}}{{{size}}}\\sffamily{} {}}};\n",
            ["base west", "base", "base east"][text.anchor as usize],
            text.angle,
            colour(text.colour),
            point(&text.at),
            if text.is_bold { "\\bfseries" } else { "" },
            escape(&text.text),
            size = points(text.size),
        ),
    };
    format!(
        "\\begin{{tikzpicture}}[x={PIXEL}pt,y=-{PIXEL}pt,inner sep=0pt,line join=round]\n\\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}\n",
        point(&[drawing.width, drawing.height]),
        drawing.shapes.iter().map(command).collect::<String>()
    )
}

fn table(table: &Table, label: &str) -> String {
    let columns: String = table
        .columns
        .iter()
        .map(|column| match column.is_words {
            true if column.is_long() => "p{4cm}",
            true => "l",
            false => "r",
        })
        .collect();
    let line = |cells: Vec<String>| {
        // After a rule or a line break, a bracket or a star would be read as its argument.
        let line = cells.join(" & ");
        let is_ambiguous = line.starts_with(['[', '*', '(']);
        format!("{}{line} \\\\\n", if is_ambiguous { "{}" } else { "" })
    };
    let (headings, rows) = table.lines(inline);
    let head = format!("\\toprule\n{}\\midrule\n", line(headings));
    let rows = Vec::from_iter(rows.into_iter().map(line));
    let caption = format!("\\caption{{{}}}{label}", inline(&table.caption));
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
    for [previous, c, next] in with_neighbours(text) {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '-' if next.is_ascii_digit() && matches!(previous, ' ' | '[' | '(')
                || next == '.' && previous == ' ' =>
            {
                escaped.push_str("$-$")
            }
            _ => match command(c) {
                Some(command) => escaped.push_str(command),
                None if c.is_ascii() || is_latin(c) => escaped.push(c),
                None => escaped.push_str(&format!("\\unicodechar{{{:04X}}}{{{c}}}", u32::from(c))),
            },
        }
        if would_join(c, next) {
            escaped.push_str("{}");
        }
    }
    escaped
}

/// Whether TeX would set the two as another dash, quotation mark or inverted sign.
fn would_join(c: char, next: char) -> bool {
    matches!(
        (c, next),
        ('-' | '–', '-' | '–' | '—')
            | (',', ',')
            | ('\'' | '’', '\'' | '’' | '”')
            | ('!' | '?' | '‘', '‘' | '“')
    )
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
        '±' => "$\\pm$",
        '×' => "$\\times$",
        '≥' => "$\\geq$",
        '≤' => "$\\leq$",
        '−' => "$-$",
        '′' => "$'$",
        '√' => "$\\surd$",
        '∞' => "$\\infty$",
        _ => return None,
    })
}

/// Whether pdfLaTeX can set it in the T1 encoding.
fn is_latin(c: char) -> bool {
    ('\u{a0}'..='\u{17e}').contains(&c) && !"ĦħĸĿŀŉŦŧ".contains(c)
}
