use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Event, Problem, Request, Results};

/// The TypeScript module that declares every type the window sees.
pub fn typescript() -> String {
    let config = Config::new().with_large_int("number");
    let mut collector = Collector { config, declarations: BTreeMap::new() };
    collector.visit::<Request>();
    collector.visit::<Results>();
    collector.visit::<Event>();
    collector.visit::<Problem>();
    let declarations: Vec<String> = collector.declarations.into_values().collect();
    let module =
        format!("// Generated from crates/api by `cargo xtask generate`.\n\n{}", declarations.join("\n\n"));
    module.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

struct Collector {
    config: Config,
    declarations: BTreeMap<String, String>,
}

impl TypeVisitor for Collector {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types have no declaration of their own.
        if T::output_path().is_some() {
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.declarations.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}
