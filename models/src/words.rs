//! Splits a sentence into the words that the network labels, and each word into the encoder's tokens.
//!
//! training/words.py must split in the same way.
//!
//! The network reads conditional sentences, and labels each word with its part in a cause or an
//! effect. Its first stage, the encoder, takes tokens, which are the tokenizer's numbers for pieces
//! of words.

use std::ops::Range;

use regex::Regex;
use tokenizers::{Error, Tokenizer};

/// The most tokens of a sentence that the encoder has positions for.
pub const MAX_TOKENS: usize = 192;

pub struct Splitter {
    word: Regex,
    number: Regex,
    tokenizer: Tokenizer,
    /// The tokens for an unknown word, and for the start and the end of a sentence.
    unknown: u32,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Words {
    /// The bytes of each word.
    pub spans: Vec<Range<usize>>,
    pub tokens: Vec<u32>,
    /// For each word, the position in `tokens` of its first token, and of its last.
    pub first_tokens: Vec<u32>,
    pub last_tokens: Vec<u32>,
    /// Whether the sentence goes on past [`MAX_TOKENS`].
    pub is_cut: bool,
}

impl Splitter {
    /// Makes a splitter from the contents of the model's tokenizer.json.
    pub fn load(tokenizer: &[u8]) -> Result<Self, Error> {
        // A code span, a short quotation or a flag is a name, so an "and" or a "no" in it carries no logic.
        let word = concat!(
            r"\B``[^`]+``|\B`[^`]+`",
            r#"|\B"[^\s"]+(?:\s+[^\s"]+){0,5}""#,
            r"|\B--?[A-Za-z]\w*(?:-\w+)*",
            r"|(?:[0-9]{1,3}(?:,[0-9]{3})+|\w+)(?:[-'./]\w+)*",
            r"|[<>=!]=|\S",
        );
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)?;
        tokenizer.with_padding(None).with_truncation(None)?;
        // BERT and RoBERTa spell them differently.
        let special = |names: [&str; 2]| {
            let token = names.iter().find_map(|name| tokenizer.token_to_id(name));
            token.ok_or_else(|| format!("it has no token {}", names.join(" or ")))
        };
        Ok(Self {
            unknown: special(["[UNK]", "<unk>"])?,
            start: special(["[CLS]", "<s>"])?,
            end: special(["[SEP]", "</s>"])?,
            word: Regex::new(word)?,
            number: Regex::new("[0-9]+(?:[.,][0-9]+)*")?,
            tokenizer,
        })
    }

    /// Returns how many different tokens there are.
    pub fn vocabulary(&self) -> usize {
        self.tokenizer.get_vocab_size(false)
    }

    /// Splits a sentence that has straight quotes and no final full stop. It stops at the last word that fits.
    pub fn split(&self, sentence: &str) -> Result<Words, Error> {
        let mut words = Words { tokens: vec![self.start], ..Words::default() };
        for word in self.word.find_iter(sentence) {
            let tokens = self.tokens(word.as_str())?;
            // The last position is kept for the token that ends the sentence.
            if words.tokens.len() + tokens.len() >= MAX_TOKENS {
                words.is_cut = true;
                break;
            }
            words.spans.push(word.range());
            words.first_tokens.push(words.tokens.len() as u32);
            words.tokens.extend(tokens);
            words.last_tokens.push(words.tokens.len() as u32 - 1);
        }
        words.tokens.push(self.end);
        Ok(words)
    }

    /// Returns up to three tokens for a word: its first two pieces and its last. Every number is read as "2".
    fn tokens(&self, word: &str) -> Result<Vec<u32>, Error> {
        // Some tokenizers tell the start of a word by the space before it.
        let word = format!(" {}", self.number.replace_all(word, "2").to_lowercase());
        let pieces = self.tokenizer.encode_fast(word, false)?;
        Ok(match pieces.get_ids() {
            [] => vec![self.unknown],
            &[first, second, .., last] => vec![first, second, last],
            few => few.to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(sentence: &str) -> Words {
        Splitter::load(crate::TOKENIZER).unwrap().split(sentence).unwrap()
    }

    #[test]
    fn what_a_person_reads_as_one_word_is_one() {
        let sentence = r#"If `a or b` isn't >= 1,000.5, show "Not found" on the 5" by 7" LED_row"#;
        let words: Vec<_> = split(sentence).spans.into_iter().map(|span| &sentence[span]).collect();
        let wanted = r#"If|`a or b`|isn't|>=|1,000.5|,|show|"Not found"|on|the|5|"|by|7|"|LED_row"#;
        assert_eq!(words.join("|"), wanted);
    }

    #[test]
    fn no_character_is_dropped_and_backticks_pair_up() {
        let sentence = "a`s * and b`s _id or ``x`` and ``y z`` --no-color -v a - b";
        let words: Vec<_> = split(sentence).spans.into_iter().map(|span| &sentence[span]).collect();
        assert_eq!(
            words.join("|"),
            "a|`|s|*|and|b|`|s|_id|or|``x``|and|``y z``|--no-color|-v|a|-|b"
        );
    }

    #[test]
    fn numbers_and_case_leave_the_tokens_as_they_are() {
        assert_eq!(split("Wait 5 s for T1").tokens, split("WAIT 12,000.25 S FOR t40").tokens);
    }
}
