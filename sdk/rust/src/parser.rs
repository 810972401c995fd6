//! Reads JSON text, by recursive descent.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::Json;

/// The text is not JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// How many bytes could be read.
    pub offset: usize,
}

impl Display for ParseError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "the text is not JSON at byte {}", self.offset)
    }
}

impl std::error::Error for ParseError {}

impl FromStr for Json {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser { rest: text };
        match parser.value() {
            Some(value) if parser.skip_space().is_empty() => Ok(value),
            _ => Err(ParseError { offset: text.len() - parser.rest.len() }),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn value(&mut self) -> Option<Json> {
        match self.skip_space().chars().next()? {
            'n' => self.take("null").map(|()| Json::Null),
            't' => self.take("true").map(|()| Json::Bool(true)),
            'f' => self.take("false").map(|()| Json::Bool(false)),
            '"' => self.string().map(Json::String),
            '[' => self.list("[", "]", Self::value).map(Json::Array),
            '{' => self.list("{", "}", Self::member).map(BTreeMap::from_iter).map(Json::Object),
            _ => self.number().map(Json::Number),
        }
    }

    fn list<T>(
        &mut self,
        opener: &str,
        closer: &str,
        item: fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.take(opener)?;
        let mut items = Vec::new();
        while self.take(closer).is_none() {
            if !items.is_empty() {
                self.take(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn member(&mut self) -> Option<(String, Json)> {
        let key = self.string()?;
        self.take(":")?;
        Some((key, self.value()?))
    }

    fn number(&mut self) -> Option<f64> {
        let length = self.rest.bytes().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
        let number = self.rest[..length].parse().ok()?;
        self.rest = &self.rest[length..];
        Some(number)
    }

    fn string(&mut self) -> Option<String> {
        self.take("\"")?;
        // In UTF-16, since an escape may be one half of a surrogate pair.
        let mut units = Vec::new();
        loop {
            match self.character()? {
                '"' => return Some(String::from_utf16_lossy(&units)),
                '\\' => units.push(self.escape()?),
                plain => units.extend_from_slice(plain.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn escape(&mut self) -> Option<u16> {
        match self.character()? {
            'u' => (0..4)
                .try_fold(0, |unit, _| Some(unit * 16 + self.character()?.to_digit(16)? as u16)),
            letter => r#""\/bfnrt"#.find(letter).map(|at| b"\"\\/\x08\x0c\n\r\t"[at].into()),
        }
    }

    fn character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Steps over white space, and then over the word if it is next.
    fn take(&mut self, word: &str) -> Option<()> {
        self.skip_space();
        self.rest = self.rest.strip_prefix(word)?;
        Some(())
    }

    fn skip_space(&mut self) -> &str {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
        self.rest
    }
}
