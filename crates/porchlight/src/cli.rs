//! The command line's grammar.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use porchlight_clients::IDS;
use porchlight_engine::web::AllowedHost;
use porchlight_tools::Toolset;

/// Lets an AI assistant work in the folders you choose, shows all it does and can undo any of it.
#[derive(Parser)]
#[command(name = "porchlight", bin_name = "porchlight", arg_required_else_help = true)]
pub struct Cli {
    /// Print the version
    #[arg(short = 'v', short_alias = 'V', long)]
    pub version: bool,
    /// Print lists as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the MCP server
    Mcp(Mcp),
    /// Run as the desktop app's sidecar, until stdin closes
    Serve,
    /// List a folder below the working directory
    List { path: String },
    /// Print a file below the working directory
    Read { path: String },
    /// Print a document as Markdown
    Convert { file: PathBuf },
    /// Search inside everything in the shared folders
    Search {
        #[arg(required = true)]
        query: Vec<String>,
        #[arg(long, default_value = "10")]
        limit: NonZeroUsize,
    },
    /// Choose the folders that assistants may use
    #[command(subcommand)]
    Folders(Folders),
    /// Choose what stays hidden inside shared folders
    #[command(subcommand)]
    Privacy(Privacy),
    /// List the assistants and whether each is connected
    Clients,
    /// Add Porchlight to an assistant's configuration
    Connect {
        #[arg(value_parser = PossibleValuesParser::new(IDS), required_unless_present = "by_hand")]
        id: Option<String>,
        /// Let in a program that was set up by hand, by its name in `clients`
        #[arg(long, value_name = "NAME", conflicts_with_all = ["id", "hooks"])]
        by_hand: Option<String>,
        /// Also install Claude Code's hooks
        #[arg(long)]
        hooks: bool,
    },
    /// Refuse an assistant from its next call, and take Porchlight out of its configuration
    Disconnect {
        #[arg(value_parser = PossibleValuesParser::new(IDS), required_unless_present_any = ["by_hand", "everything"])]
        id: Option<String>,
        /// A program that was set up by hand, by its name in `clients`
        #[arg(long, value_name = "NAME", conflicts_with = "id")]
        by_hand: Option<String>,
        /// Every program, known or not, until it is connected again
        #[arg(long, conflicts_with_all = ["id", "by_hand"])]
        everything: bool,
    },
    /// List what assistants have done, newest first
    Activity {
        /// How many entries; by default 50, or with --json all
        #[arg(long)]
        limit: Option<NonZeroU32>,
    },
    /// Take back the newest change, or the one with this ID
    Undo {
        id: Option<i64>,
        /// Take back everything since a time of day or an ISO 8601 time
        #[arg(long, conflicts_with = "id", value_name = "TIME")]
        since: Option<String>,
    },
    /// Refuse every call until resumed
    Pause,
    /// Answer calls again
    Resume,
    /// Look at or remove converted documents
    #[command(subcommand)]
    Cache(Cache),
    /// Recognise the text of scans and photographed papers, on this computer
    #[command(subcommand)]
    Scans(Scans),
    /// Check the set-up by making real calls
    Doctor {
        /// First mend a damaged history, keeping all that can be saved
        #[arg(long)]
        repair: bool,
    },
    /// Print the HTTP endpoint's token from the keyring
    Token {
        /// Replace it first
        #[arg(long)]
        renew: bool,
    },
    /// Keep the key of the `question` tool's chat service in the keyring; it is read from a prompt or stdin
    ServiceKey { url: url::Url },
    /// Answer a Claude Code hook, whose event is on stdin
    Hook,
    /// Keep the search index up to date, until stdin closes
    #[command(hide = true)]
    Indexer,
    /// Print docs/tools.md
    #[command(hide = true)]
    ToolDocs,
}

#[derive(Args, Default)]
pub struct Mcp {
    /// Folders to share, instead of the saved ones
    #[arg(value_name = "DIR")]
    pub folders: Vec<String>,
    /// A folder to share for reading only
    #[arg(long, value_name = "DIR")]
    pub read_only: Vec<String>,
    /// Which tools to list: everyday, conduit, fileport, clipboard, search, mdify or all
    #[arg(long, value_delimiter = ',', value_name = "SET,...", default_value = "everyday")]
    pub tools: Vec<Toolset>,
    /// The assistant that starts this server, which then uses only the saved folders
    #[arg(long, value_name = "ID")]
    pub client: Option<String>,
    /// A private or loopback host whose pages may be read
    #[arg(long, value_name = "HOST[:PORT]", value_parser = |host: &str| host.parse::<AllowedHost>().map(|_| host.to_owned()))]
    pub allow_host: Vec<String>,
    /// Read variables from this file; the environment's own win
    #[arg(long, value_name = "PATH")]
    pub env_file: Option<PathBuf>,
    /// Serve Streamable HTTP on 127.0.0.1 instead of stdio
    #[arg(long)]
    pub http: bool,
    /// By default PORT, or 5001
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Let any program on this computer call over HTTP
    #[arg(long)]
    pub no_token: bool,
}

#[derive(Subcommand)]
pub enum Folders {
    /// Share a folder, or change what assistants may do in it
    Add {
        dir: PathBuf,
        /// Assistants may look but not change
        #[arg(long, conflicts_with = "ask")]
        read_only: bool,
        /// Ask in the app before each change
        #[arg(long)]
        ask: bool,
        /// Allow changes even inside a folder that allows less
        #[arg(long, conflicts_with_all = ["read_only", "ask"])]
        read_write: bool,
        /// Keep its contents out of the search index
        #[arg(long)]
        no_index: bool,
        /// Put them back in
        #[arg(long, conflicts_with = "no_index")]
        index: bool,
    },
    /// Stop sharing a folder
    Remove {
        dir: PathBuf,
        /// If it is inside another shared folder, hide it
        #[arg(long, conflicts_with = "inherit")]
        hide: bool,
        /// If it is inside another shared folder, let it have that one's access
        #[arg(long)]
        inherit: bool,
    },
    /// List the shared folders
    List,
}

#[derive(Subcommand)]
pub enum Privacy {
    /// List the built-in rules and your own patterns
    List,
    /// Hide names that match a pattern, or turn a built-in rule back on
    Hide { pattern_or_rule: String },
    /// Drop one of your patterns, or lift a built-in rule
    Show { pattern_or_rule: String },
}

#[derive(Subcommand)]
pub enum Cache {
    /// List the converted documents
    List,
    /// Remove them all
    Clear,
}

#[derive(Subcommand)]
pub enum Scans {
    /// Download the models, about 31 MB, and start
    On {
        /// Take the models from this folder instead
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
    },
    /// Stop, and remove the models and all recognised text
    Off,
}
