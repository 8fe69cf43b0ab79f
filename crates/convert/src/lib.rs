//! Document bytes in, Markdown out. Nothing here touches a file or the network.

pub mod text;
