//! The functions and methods of the standard libraries that the evaluator carries out itself.

use serde::Deserialize;

/// Parts of a language or its standard library that move values about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Builtin {
    /// Looks at its arguments and calls none of them.
    Inspect,
    /// Gives what other code stored, which may be anything.
    Stored,
    IsFunction,
    IsInstance,
    List,
    /// A list of its arguments.
    ListOfArguments,
    Map,
    FromEntries,
    Keys,
    Values,
    Entries,
    Range,
    /// A range with no end.
    Count,
    Enumerate,
    Zip,
    Any,
    /// A URL is taken for its text.
    Url,
    /// Its first argument's first item, or the second argument.
    Next,
    /// Copies its later arguments into the first.
    Assign,
    GetAttribute,
    SetAttribute,
    HasAttribute,
    Stringify,
    /// Text from the model, or from anywhere, becomes plain data.
    Parse,
    Pattern,
    SubstitutePattern,
    Partial,
    Wraps,
    /// Calls the first function among its arguments with those after it.
    Call,
    /// Calls its first argument with each item of the second.
    Apply,
    Promise,
    /// The function that a promise gives its executor.
    Settle,
    /// A variable that follows a task, such as a `ContextVar`.
    Cell,
    /// Fills in a pattern's `%s` or `{0}`.
    Format,
    /// Its argument, which other code may replace, as in a mutex.
    Holder,
    Equals,
    /// Its first argument holds the second.
    Contains,
    /// Joins a list with a separator, given in either order.
    Join,
    Concatenate,
    /// Calls the method of its own name on its first argument.
    Method,
    /// Joins its arguments with `/`.
    Path,
    EmptyList,
    /// A list of the items of all its arguments.
    Chain,
    /// The names at the top level of the calling file.
    OwnModule,

    /// A map of keys and values that alternate.
    MapOfArguments,
    /// A map of its arguments, each a key with its value.
    MapOfPairs,
    /// Runs its last argument with the first as its receiver, or alone on a new record.
    Within,
    /// The names and values in a module or an object.
    Members,
    /// An object whose members come from a function.
    Proxy,
    /// A dataclass field's default.
    Field,
}

/// What a method of a standard library does with its receiver. Optional values and futures are
/// taken for collections of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Like {
    /// Gives it back, after calling any function with each item.
    Same,
    /// Gives it, or else its argument or what that returns.
    Or,
    /// Gives it back, and calls its function with an error.
    OnError,
    /// Calls a function with it, and gives the result.
    With,
    /// Calls a function with it as the receiver, and gives it back.
    Within,
    /// The same, giving the result.
    WithinGiving,
    /// Calls it.
    Call,
    Map,
    Filter,
    First,
    /// Says something of its items.
    Test,
    Equals,
    Computes,
    ToText,
    Get,
    Put,
    Remove,
    Extend,
    Chain,
    Contains,
    Keys,
    Values,
    Enumerate,
    Join,
    Trim,
    TrimCharacters,
    RemovePrefix,
    RemoveSuffix,
    Lower,
    Upper,
    StartsWith,
    EndsWith,
    Replace,
    Format,
}
