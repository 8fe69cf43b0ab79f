//! A problem has a cause and two kinds of advice: the assistant can change its call, and the person
//! can change their files or settings. Neither is ever shown the other's.

mod causes;
mod code;

use std::fmt::{self, Display};

use porchlight_api::{Problem, Remedy};
use serde::{Deserialize, Serialize};

pub use code::Code;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    /// For the assistant: the cause, then what it can do next.
    pub message: String,
    /// Text from a file that helps the assistant. Kept apart because activity holds no contents.
    pub excerpt: Option<String>,
    /// Set when Porchlight or the person said no: why, as the person is told it.
    #[serde(skip)]
    pub refusal: Option<&'static str>,
    pub http_status: Option<u16>,
    /// Without it, the person is told what the code means.
    pub for_person: Option<Box<Explanation>>,
}

/// A problem in the person's words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    pub cause: String,
    /// Empty where there is nothing for them to do.
    pub advice: String,
    pub remedy: Option<Remedy>,
}

impl Error {
    /// `message` is for the assistant alone.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        /// A message may quote an argument of any length. Its two ends hold the cause and the next step.
        const END_BYTES: usize = 2000;
        let mut message: String = message.into();
        if message.len() > 2 * END_BYTES {
            let middle =
                message.floor_char_boundary(END_BYTES)..message.ceil_char_boundary(message.len() - END_BYTES);
            message.replace_range(middle, "…");
        }
        Self { code, message, excerpt: None, refusal: None, http_status: None, for_person: None }
    }

    /// A cause that anybody can understand, and what each of the two can do about it.
    pub fn caused(code: Code, cause: impl Into<String>, for_assistant: &str, for_person: &str) -> Self {
        let cause = cause.into();
        Self::new(code, format!("{cause} {for_assistant}").trim_end()).told(cause, for_person)
    }

    /// The same words for both.
    pub fn plain(code: Code, cause: impl Into<String>, advice: &str) -> Self {
        Self::caused(code, cause, advice, advice)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidParameter, message)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(
            Code::Internal,
            format!("Porchlight hit a fault of its own: {cause}. Try again, or try another way."),
        )
    }

    pub(crate) fn refused(code: Code, message: impl Into<String>, why: &'static str) -> Self {
        Self { refusal: Some(why), ..Self::new(code, message) }.told(why, "")
    }

    /// Gives the person's words for a cause that the assistant is told in its own.
    pub fn told(self, cause: impl Into<String>, advice: &str) -> Self {
        let explanation = Explanation { cause: cause.into(), advice: advice.to_owned(), remedy: None };
        Self { for_person: Some(Box::new(explanation)), ..self }
    }

    /// Offers the person a button.
    pub fn mended_by(mut self, remedy: Remedy) -> Self {
        let general = || {
            Box::new(Explanation {
                cause: self.code.in_plain_words().into(),
                advice: String::new(),
                remedy: None,
            })
        };
        self.for_person.get_or_insert_with(general).remedy = Some(remedy);
        self
    }

    /// As the window shows it.
    pub fn problem(&self) -> Problem {
        let Some(Explanation { cause, advice, remedy }) = self.for_person.as_deref() else {
            return Problem::new(self.code.as_str(), self.code.in_plain_words());
        };
        Problem {
            remedy: remedy.clone(),
            ..Problem::new(self.code.as_str(), format!("{cause} {advice}").trim_end())
        }
    }

    /// Names the file or address that it is about.
    pub(crate) fn about(mut self, source: &str) -> Self {
        self.message = format!("{source}: {}", self.message);
        if let Some(explanation) = &mut self.for_person {
            explanation.cause = format!("{}: {}", crate::words::name(source), explanation.cause);
        }
        self
    }

    pub(crate) fn with_excerpt(self, excerpt: Option<String>) -> Self {
        Self { excerpt, ..self }
    }

    /// Gives a failure with no closer code the code of the step it happened in.
    pub(crate) fn during(self, code: Code) -> Self {
        if self.code == Code::Failed { Self { code, ..self } } else { self }
    }

    /// Whether it ends the whole call, and not just one item of a batch.
    pub fn stops_the_call(&self) -> bool {
        matches!(self.code, Code::Cancelled | Code::Paused | Code::NotApproved | Code::Disconnected)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.excerpt.iter().try_for_each(|excerpt| write!(formatter, "\n{excerpt}"))
    }
}

impl std::error::Error for Error {}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        error.problem()
    }
}

/// Names a failure in reading or writing what is at a place.
pub(crate) trait Using<T> {
    fn using(self, place: &porchlight_sandbox::Place) -> Result<T>;
}

impl<T> Using<T> for std::io::Result<T> {
    /// One of our own errors that had to pass through a `Read` or `Write` comes out as it went in.
    fn using(self, place: &porchlight_sandbox::Place) -> Result<T> {
        self.map_err(|error| error.downcast().unwrap_or_else(|error| place.error(error).into()))
    }
}

/// What lies at the bottom of a library's error, which says most plainly what went wrong.
pub(crate) fn first_cause(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
