//! Templates of messages: what is left when the parts that vary are masked, as in log parsing.

use rustc_hash::FxHashMap;

use crate::space::Space;

const QUOTES: &str = "'\"`‘’“”";
const PUNCTUATION: &str = "()[]{}<>:;,";
/// A word of so many hexadecimal digits is a number, even if it starts with a letter.
const HASH_LENGTH: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Template {
    /// The words, without paths and numbers.
    pub(super) fine: String,
    /// The same without quoted text, options, and words that have a digit.
    pub(super) coarse: String,
    /// Whether it has two options in a row, as when it repeats the command line.
    pub(super) lists_options: bool,
}

/// Makes templates for the messages of one program.
pub(super) struct Masks {
    /// The words of which the options are made, each with its option unless several have it.
    option_words: FxHashMap<String, Option<usize>>,
}

impl Masks {
    pub(super) fn new(space: &Space) -> Self {
        let mut option_words = FxHashMap::default();
        for variable in 0..space.names().count() {
            let option = Some(space.owner(variable).0);
            for (word, _) in words(&space.names().name(variable)) {
                let owner = option_words.entry(word.to_owned()).or_insert(option);
                *owner = option.filter(|_| *owner == option);
            }
        }
        Self { option_words }
    }

    pub(super) fn template(&self, message: &str) -> Template {
        let (mut template, mut previous) = (Template::default(), None);
        for (word, is_quoted) in words(message) {
            let owner = self.option_words.get(word.trim_end_matches('.')).copied();
            let (is_option, option) = (owner.is_some(), owner.flatten());
            template.lists_options |= option.zip(previous).is_some_and(|(a, b)| a != b);
            previous = option.or(previous.filter(|_| is_option));
            // A flag that is not an option is made of them, as in "options '-ghn' are incompatible".
            let is_flag = word.starts_with('-') && !is_option;
            let has_slash = word.contains(['/', '\\']);
            if is_flag || has_slash && (is_quoted || !is_pair_of_words(word)) {
                continue;
            }
            let parts = word.split(|c: char| !c.is_alphanumeric() && c != '_');
            for part in parts.filter(|part| !part.is_empty() && !is_number(part)) {
                template.fine.extend([part, " "]);
                if !is_quoted
                    && !is_option
                    && !has_slash
                    && !part.contains(|c: char| c.is_ascii_digit())
                {
                    template.coarse.extend([part, " "]);
                }
            }
        }
        template
    }
}

/// The words of `text`, each with whether it stands between quotes.
fn words(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let ends_word = |c: char| c.is_whitespace() || QUOTES.contains(c) || PUNCTUATION.contains(c);
    let mut is_quoted = false;
    text.split_inclusive(ends_word).filter_map(move |piece| {
        let (word, was_quoted) = (piece.trim_end_matches(ends_word), is_quoted);
        if piece.ends_with(|c| QUOTES.contains(c)) {
            // A quote opens only before a word, unlike the apostrophe of "can't".
            is_quoted = !was_quoted && word.is_empty();
        }
        (!word.is_empty()).then_some((word, was_quoted))
    })
}

/// Whether `word` is like `read/write`, which is no path.
fn is_pair_of_words(word: &str) -> bool {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    word.trim_end_matches('.').split_once('/').is_some_and(|(a, b)| is_word(a) && is_word(b))
}

/// Whether `part` is a number, perhaps with a unit, or an address or a hash.
fn is_number(part: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    part.starts_with(is_digit)
        || part.len() >= HASH_LENGTH
            && part.chars().all(|c| c.is_ascii_hexdigit())
            && part.contains(is_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masks() -> Masks {
        Masks::new(&Space::builder().switch("-a").switch("-b").switch("-j 4").build().unwrap())
    }

    #[test]
    fn paths_and_numbers_are_masked_and_names_are_not() {
        let masks = masks();
        let same = |a, b| masks.template(a).fine == masks.template(b).fine;
        assert!(same("value -1 out of range 0..99", "value 4294967294 out of range 0..7"));
        assert!(same("can't read '/tmp/x.Ab/f' (3.5s)", "can't read 'out\\b' (12ms)"));
        assert!(same("bad pointer 0x7f00 in fe12ab9", "bad pointer 0x1 in 12cd00e"));
        assert!(same("options '-ab' are incompatible", "options '-abc' are incompatible"));
        assert!(!same("cannot import 'escape'", "cannot import 'json'"));
        assert!(same("no src/a.c or /tmp/b", "no lib/c/d or ./e"));
        assert!(!same("read/write error", "input/output error"));
        assert!(!same("error[E0425]", "error[E0308]"));
        assert!(!same("FAILED t/a.py::test_1", "FAILED t/a.py::test_2"));
        assert!(!same("-a is unknown", "-b is unknown"));
    }

    #[test]
    fn the_coarse_template_has_no_quoted_text_or_option() {
        let masks = masks();
        let template = masks.template("can't run 'x y' with -a -b in tmp3x");
        assert_eq!(
            (template.coarse.as_str(), template.lists_options),
            ("can t run with in ", true)
        );
        assert!(!masks.template("-a conflicts with -b").lists_options);
        assert!(!masks.template("bad option -j 4").lists_options);
    }
}
