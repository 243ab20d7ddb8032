//! The part of Markdown that the window shows: headings, paragraphs, lists and emphasis.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

/// Opens a part of a text that the lab must fill in. `]` closes it.
pub const BLANK: &str = "[FILL IN";

/// A heading, paragraph or list item.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Paragraph {
    /// How it is set.
    pub style: ParagraphStyle,
    /// Its text.
    pub spans: Vec<Span>,
}

/// How a paragraph is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum ParagraphStyle {
    /// A first-level heading.
    Title,
    /// Any lower heading.
    Heading,
    /// Running text.
    #[default]
    Body,
    /// A list item, with its bullet or number.
    Item(String),
}

/// A run of text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Span {
    /// The text itself.
    pub text: String,
    /// Whether it is emphasised.
    pub strong: bool,
}

#[derive(Default)]
struct Builder {
    done: Vec<Paragraph>,
    open: Paragraph,
    emphasis: usize,
    /// The next number of each open list; none for bullets.
    lists: Vec<Option<u64>>,
    link: Option<String>,
    in_comment: bool,
}

/// Splits Markdown into paragraphs. HTML stays text, except that comments are dropped.
pub fn paragraphs(markdown: &str) -> Vec<Paragraph> {
    let mut builder = Builder::default();
    Parser::new(markdown).for_each(|event| builder.take(event));
    builder.close();
    builder.done
}

impl Builder {
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.close();
                self.open.style = if level == HeadingLevel::H1 {
                    ParagraphStyle::Title
                } else {
                    ParagraphStyle::Heading
                };
            }
            Event::Start(Tag::List(first)) => self.lists.push(first),
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::Item) => {
                self.close();
                self.open.style = ParagraphStyle::Item(match self.lists.last_mut() {
                    Some(Some(next)) => format!("{}.", std::mem::replace(next, *next + 1)),
                    _ => "•".into(),
                });
            }
            Event::Start(Tag::Strong | Tag::Emphasis) => self.emphasis += 1,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => self.emphasis -= 1,
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.link = Some(dest_url.trim_start_matches("mailto:").to_owned())
            }
            // Nothing can be clicked, so the address is spelled out.
            Event::End(TagEnd::Link) => {
                let shown = |address: &String| {
                    let last = self.open.spans.last();
                    last.is_some_and(|span| span.text.ends_with(address))
                };
                if let Some(address) = self.link.take().filter(|address| !shown(address)) {
                    self.push(&format!(" ({address})"));
                }
            }
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Paragraph
                | TagEnd::Item
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock,
            ) => self.close(),
            Event::Html(html) | Event::InlineHtml(html) => self.push_without_comments(&html),
            Event::Text(text) | Event::Code(text) => self.push(&text),
            Event::SoftBreak => self.push(" "),
            Event::HardBreak => self.push("\n"),
            _ => {}
        }
    }

    fn push_without_comments(&mut self, mut html: &str) {
        loop {
            let split = html.split_once(if self.in_comment { "-->" } else { "<!--" });
            if !self.in_comment {
                self.push(split.map_or(html, |(before, _)| before));
            }
            let Some((_, rest)) = split else { return };
            (html, self.in_comment) = (rest, !self.in_comment);
        }
    }

    fn push(&mut self, text: &str) {
        let strong = self.emphasis > 0;
        match self.open.spans.last_mut() {
            Some(last) if last.strong == strong => last.text += text,
            _ => self.open.spans.push(Span {
                text: text.to_owned(),
                strong,
            }),
        }
    }

    fn close(&mut self) {
        let paragraph = std::mem::take(&mut self.open);
        let is_blank = |span: &Span| span.text.trim().is_empty();
        if !paragraph.spans.iter().all(is_blank) {
            self.done.push(paragraph);
        }
    }
}
