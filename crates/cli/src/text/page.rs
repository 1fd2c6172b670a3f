//! Lines for a terminal. All text enters through [`Ink`], so none of it can steer the terminal.

use console::{Style, Term};
use offramp_app::{Tone, printable};

pub const WIDEST: usize = 100;
const NARROWEST: usize = 40;
const INDENT: &str = "  ";
const GUTTER: &str = "  ";
/// One very long name must not push a whole column off the screen.
const WIDEST_COLUMN: usize = 44;

/// A stretch of text in one style.
pub struct Ink {
    text: String,
    style: Style,
}

pub fn plain(text: impl AsRef<str>) -> Ink {
    Ink { text: printable(text.as_ref()), style: Style::new() }
}

pub fn bold(text: impl AsRef<str>) -> Ink {
    Ink { style: Style::new().bold(), ..plain(text) }
}

pub fn dim(text: impl AsRef<str>) -> Ink {
    Ink { style: Style::new().dim(), ..plain(text) }
}

pub fn toned(text: impl AsRef<str>, tone: Tone) -> Ink {
    let style = match tone {
        Tone::Neutral => Style::new(),
        Tone::Unknown => Style::new().magenta(),
        Tone::Warning => Style::new().yellow(),
        Tone::Danger => Style::new().red().bold(),
    };
    Ink { style, ..plain(text) }
}

pub struct Page {
    text: String,
    /// `None` in a pipe or a file, where a sentence stays on one line for `grep`.
    width: Option<usize>,
    has_colour: bool,
}

impl Page {
    pub fn for_output() -> Self {
        Self::new(&Term::stdout(), console::colors_enabled())
    }

    pub fn for_errors() -> Self {
        Self::new(&Term::stderr(), console::colors_enabled_stderr())
    }

    /// Help is wrapped in a pipe too.
    pub fn for_help() -> Self {
        let page = Self::new(&Term::stdout(), false);
        Self { width: page.width.or(Some(WIDEST)), ..page }
    }

    fn new(terminal: &Term, has_colour: bool) -> Self {
        let size = terminal.size_checked().filter(|_| terminal.is_term());
        let width = size.map(|(_, columns)| usize::from(columns).clamp(NARROWEST, WIDEST));
        Self { text: String::new(), width, has_colour }
    }

    fn paint(&self, ink: &Ink) -> String {
        ink.style.apply_to(&ink.text).force_styling(self.has_colour).to_string()
    }

    /// Sets `parts` side by side, and wraps them under their own start.
    pub fn line(&mut self, depth: usize, parts: impl IntoIterator<Item = Ink>) {
        let parts = parts.into_iter().filter(|part| !part.text.is_empty());
        let line = parts.map(|part| self.paint(&part)).collect::<Vec<_>>().join(GUTTER);
        let indent = INDENT.repeat(depth);
        self.wrap(&indent, &line, &indent);
    }

    fn wrap(&mut self, start: &str, text: &str, indent: &str) {
        // Ids and paths stay whole, so that they can be copied.
        let options = textwrap::Options::new(self.width.unwrap_or(usize::MAX))
            .initial_indent(start)
            .subsequent_indent(indent)
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.text.push_str(textwrap::fill(text, options).trim_end());
        self.text.push('\n');
    }

    pub fn table<const N: usize>(
        &mut self,
        depth: usize,
        rows: impl IntoIterator<Item = [Ink; N]>,
    ) {
        let rows: Vec<[Ink; N]> = rows.into_iter().collect();
        let width = |ink: &Ink| console::measure_text_width(&ink.text);
        let widths: [usize; N] = std::array::from_fn(|column| {
            let widths = rows.iter().map(|row| width(&row[column]));
            widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
        });
        for row in &rows {
            let cells = row.iter().zip(widths).map(|(cell, wanted)| {
                self.paint(cell) + &" ".repeat(wanted.saturating_sub(width(cell)))
            });
            let mut cells: Vec<String> = cells.collect();
            let last = cells.last_mut().map(std::mem::take).unwrap_or_default();
            let start = INDENT.repeat(depth) + &cells.join(GUTTER);
            // The last column wraps under itself, unless the others leave it no room.
            let taken = console::measure_text_width(&start);
            let has_room = taken + NARROWEST / 2 <= self.width.unwrap_or(usize::MAX);
            let indent = if has_room { " ".repeat(taken) } else { INDENT.repeat(depth + 1) };
            if last.trim().is_empty() {
                self.text.extend([start.trim_end(), "\n"]);
            } else {
                self.wrap(&start, &last, &indent);
            }
        }
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn finish(mut self) -> String {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        self.text
    }
}
