//! The error that a cartridge's function returns, with its code.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// This input can never succeed.
    CallerInput,
    /// The cartridge is at fault.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Capitals, digits and underscores, specific enough to act on: `MAP_NOT_SYMMETRIC`.
    pub code: &'static str,
    pub class: Class,
    /// The cause and the remedy.
    pub message: String,
}

impl Error {
    pub fn input(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, class: Class::CallerInput, message: message.into() }
    }

    pub fn internal(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, class: Class::Internal, message: message.into() }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} ({})", self.message, self.code)
    }
}

impl std::error::Error for Error {}
