//! Each renderer: a snapshot, the mark of simulated data, and users' text kept as text.

use pulldown_cmark::{Event, Parser, Tag};
use shoal_load::Options;
use shoal_report::{Format, Layout, charts, render, render_with};

use crate::support::*;

const HOSTILE: [&str; 3] = [
    "<script>alert(\"1\")</script> & <b>",
    "\\input{x} 50% $a_b^2$ #1 ~ [z] 鱼",
    "*[a](b)* ![c](d) `e` \u{1b}[2J\u{202e}\nf",
];

#[test]
fn snapshots() {
    let study = analysis(mixed(["20", "60", "100"]));
    insta::assert_snapshot!("thesis_text", render(&analysis(THESIS), Format::Text));
    insta::assert_snapshot!("essay_text", render(&analysis(ESSAY), Format::Text));
    let small = analysis(counts(&[2, 12, 14, 2, 1]));
    let version = |text: String| {
        text.replace(
            concat!("Shoal ", env!("CARGO_PKG_VERSION")),
            "Shoal VERSION",
        )
    };
    insta::assert_snapshot!("mixed_markdown", version(render(&study, Format::Markdown)));
    insta::assert_snapshot!("small_latex", version(render(&small, Format::Latex)));
    let page = version(render(&small, Format::Html));
    insta::assert_snapshot!(
        "small_html",
        page[page.find("<body>").unwrap()..].replace("><", ">\n<")
    );
}

#[test]
fn every_format_says_first_that_votes_are_simulated() {
    let analysis = analyse_all(&[mixed(["20", "60", "100"]).as_bytes()], &quick()).unwrap();
    for format in [Format::Text, Format::Markdown, Format::Latex] {
        assert_says(
            render(&analysis, format).lines().next().unwrap(),
            &["SIMULATED"],
        );
    }
    assert_says(
        &render(&analysis, Format::Html),
        &[
            "<title>SIMULATED",
            "<body><header><p class=\"banner\">SIMULATED",
        ],
    );
    assert!(
        render(&analysis, Format::Json).starts_with("{\n  \"format\": 1,\n  \"simulated\": true")
    );
    assert!(
        charts(&analysis)
            .iter()
            .all(|(_, svg)| svg.contains(">Simulated data</text>"))
    );
}

#[test]
fn users_text_stays_text() {
    let table = mixed(HOSTILE).replace("choices", "../<i>x");
    let analysis = analyse_all(
        &[table.as_bytes()],
        &Options {
            by: Some("games".into()),
            ..quick()
        },
    )
    .unwrap();
    for format in [
        Format::Text,
        Format::Json,
        Format::Html,
        Format::Markdown,
        Format::Latex,
    ] {
        assert!(
            !render(&analysis, format).contains(['\u{1b}', '\u{202e}', '\u{fdd0}']),
            "{format:?}"
        );
    }
    assert!(
        to_json(&analysis)["tables"][0]["levels"]
            .as_array()
            .unwrap()
            .contains(&HOSTILE[0].into())
    );

    let page = render(&analysis, Format::Html);
    assert_says(
        &page,
        &["&lt;script&gt;alert(&quot;1&quot;)&lt;/script&gt; &amp; &lt;b&gt;"],
    );
    assert!(
        !page.contains("<script")
            && !page.contains("<i>x")
            && !page.contains("src=")
            && !page.contains("url(")
    );
    for (name, svg) in charts(&analysis) {
        assert!(
            name.chars()
                .all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
                && !name.contains("..")
                && !svg.contains("<script")
        );
    }

    let markdown = render(&analysis, Format::Markdown);
    let mut text = String::new();
    for event in Parser::new_ext(
        &markdown,
        pulldown_cmark::Options::all() - pulldown_cmark::Options::ENABLE_SMART_PUNCTUATION,
    ) {
        match event {
            Event::Text(piece) => text += &piece,
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Code(_)
            | Event::InlineMath(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{event:?}"),
            _ => {}
        }
    }
    assert_says(&text, &[HOSTILE[0], HOSTILE[1], "*[a](b)* ![c](d) `e`"]);

    let word = word_text(&analysis);
    assert_says(&word, &["&lt;script&gt;", "SIMULATED"]);
    assert!(!word.contains(['\u{1b}', '\u{fdd0}']));

    let escaped = r"\textbackslash{}input\{x\} 50\% \$a\_b\textasciicircum{}2\$ \#1 \textasciitilde{} [z] \unicodechar{9C7C}{鱼}";
    assert_says(&render(&analysis, Format::Latex), &[escaped]);
}

#[test]
fn markdown_links_each_chart_and_the_page_holds_them_all() {
    let analysis = analysis(THESIS);
    let markdown = render_with(
        &analysis,
        Format::Markdown,
        &Layout {
            chart_folder: Some("my charts".into()),
            ..Layout::default()
        },
    );
    let charts = charts(&analysis);
    // The first screen's, one for each block, figures 4.1 to 4.8, and each block by flock size.
    assert_eq!(
        (
            charts.len(),
            render(&analysis, Format::Html).matches("<figure").count()
        ),
        (13, 13)
    );
    charts
        .iter()
        .for_each(|(name, _)| assert_says(&markdown, &[&format!("(my%20charts/{name})")]));
}

fn word_text(analysis: &shoal_report::Report) -> String {
    let file = std::io::Cursor::new(shoal_report::word_document(analysis).unwrap());
    let mut archive = zip::ZipArchive::new(file).unwrap();
    std::io::read_to_string(archive.by_name("word/document.xml").unwrap()).unwrap()
}

#[test]
fn word_and_latex_have_every_table_and_figure() {
    let analysis = analysis(THESIS);
    let (page, word, latex) = (
        render(&analysis, Format::Html),
        word_text(&analysis),
        render(&analysis, Format::Latex),
    );
    let count = |text: &str, marks: [&str; 2]| marks.map(|mark| text.matches(mark).count());
    let wanted = count(&page, ["<table", "<figure"]);
    assert_eq!(count(&word, ["<w:tbl>", "<w:drawing>"]), wanted);
    assert_eq!(count(&latex, ["\\label{tab:", "\\label{fig:"]), wanted);
    let labels: std::collections::BTreeSet<_> = latex
        .split("\\label{")
        .map(|rest| rest.split('}').next())
        .collect();
    assert_eq!(labels.len() - 1, wanted[0] + wanted[1]);
    let results = page
        .split("<section id=\"results\">")
        .nth(1)
        .unwrap()
        .split("</section>")
        .next()
        .unwrap();
    assert_eq!(count(results, ["<table", "<figure"]), [0, 2]);
    assert!(!page.contains("amount=") && !page.contains("e-0"));
}

#[test]
fn a_bracket_in_a_name_breaks_no_markdown_figure() {
    let analysis = analysis(counts(&[2, 12, 3]).replace("separation", "size] by [a][b"));
    let layout = Layout {
        chart_folder: Some("charts".into()),
        ..Layout::default()
    };
    let markdown = render_with(&analysis, Format::Markdown, &layout);
    let images =
        Parser::new(&markdown).filter(|event| matches!(event, Event::Start(Tag::Image { .. })));
    assert_eq!(images.count(), charts(&analysis).len());
}

#[test]
fn latex_joins_no_marks_into_another() {
    // TeX reads ?` as ¿, ''' as ”’, and --- as one long dash.
    let table = "level,votes\nso?“x”,2\nthe 'real',30\na–-b,1\n";
    assert_says(
        &render(&analysis(table), Format::Latex),
        &["so?{}``x''", "'real'{}''", "a--{}-b"],
    );
}
