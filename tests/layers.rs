//! The library's shape, as `docs/architecture.md` gives it: imports go one way, and some things have one owner.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use syn::visit::{self, Visit};

/// A module imports only from those before it.
const ORDER: [&str; 18] = [
    "error", "text", "sys", "geometry", "rule", "simd", "options", "pattern", "format", "motion", "engine",
    "planner", "universe", "analysis", "writer", "render", "cluster", "frontend",
];

/// Outside `geometry`, the files that may name a topology: formats that spell one, and the code that says what
/// an engine holds or fills its border.
const MAY_NAME_A_TOPOLOGY: [&str; 6] = [
    "rule::suffix",
    "format::checkpoint",
    "format::overrides",
    "format::write",
    "engine::hashlife",
    "cluster::bands",
];

/// A module's place, or a name's, from the crate's root.
type Names = Vec<String>;

/// What one file says, apart from its tests.
#[derive(Default)]
struct File {
    modules: Vec<String>,
    /// The names that `use` brings in, and the paths that they stand for.
    aliases: BTreeMap<String, Names>,
    /// All paths but those that are only passed on by `pub use`.
    paths: Vec<Names>,
}

impl File {
    fn add_use(&mut self, mut path: Names, tree: &syn::UseTree, is_passed_on: bool) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_passed_on);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree, is_passed_on));
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        path.extend((name != "self").then(|| name.to_string()));
        let alias = if alias == "self" { path[path.len() - 1].clone() } else { alias.to_string() };
        self.paths.extend((!is_passed_on).then(|| path.clone()));
        self.aliases.insert(alias, path);
    }
}

impl Visit<'_> for File {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let is_test =
            |attribute: &syn::Attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|cfg| cfg == "test");
        if !item.attrs.iter().any(is_test) {
            assert!(item.content.is_none(), "module {} should be a file", item.ident);
            self.modules.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is a variable, or came in by `use`.
        let names: Names = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.paths.extend((names.len() > 1).then_some(names));
        visit::visit_path(self, path);
    }
}

struct Library(BTreeMap<Names, File>);

impl Library {
    fn read() -> Self {
        let (root, mut files, mut unread) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), BTreeMap::new(), vec![vec![]]);
        while let Some(module) = unread.pop() {
            let stem = root.join(module.join("/"));
            let names = [stem.join("lib.rs"), stem.join("mod.rs"), stem.with_extension("rs")];
            let text = names.iter().find_map(|name| fs::read_to_string(name).ok()).unwrap();
            let mut file = File::default();
            file.visit_file(&syn::parse_file(&text).unwrap());
            unread
                .extend(file.modules.iter().map(|child| [&module[..], std::slice::from_ref(child)].concat()));
            files.insert(module, file);
        }
        assert!(files.len() > 100, "only {} files were found", files.len());
        Self(files)
    }

    /// The module that defines what `path` means in `module`, unless that is another crate's.
    fn owner(&self, module: &[String], path: &[String]) -> Option<Names> {
        let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let file = self.0.get(module)?;
        match first.as_str() {
            "crate" => self.owner(&[], rest),
            "self" => self.owner(module, rest),
            "super" => self.owner(&module[..module.len() - 1], rest),
            _ if file.modules.contains(first) && !(rest.is_empty() && file.aliases.contains_key(first)) => {
                self.owner(&[module, std::slice::from_ref(first)].concat(), rest)
            }
            _ => match file.aliases.get(first).filter(|alias| alias[0] != *first || alias.len() > 1) {
                Some(alias) if self.is_ours(module, alias) => self.owner(module, &[alias, rest].concat()),
                Some(_) => None,
                None => Some(module.to_vec()),
            },
        }
    }

    fn is_ours(&self, module: &[String], path: &[String]) -> bool {
        ["crate", "self", "super"].contains(&&*path[0]) || self.0[module].modules.contains(&path[0])
    }

    /// Pairs of a module and another that it imports from.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let pairs = self.0.iter().flat_map(|(module, file)| {
            file.paths
                .iter()
                .filter_map(move |path| Some((module.join("::"), self.owner(module, path)?.join("::"))))
        });
        pairs.filter(|(from, to)| from != to && !from.is_empty()).collect()
    }

    /// The modules that have a path with these two names in a row. `*` is any name.
    fn naming(&self, [first, second]: [&str; 2]) -> impl Iterator<Item = String> {
        let has = move |path: &Names| {
            path.windows(2).any(|pair| pair[0] == first && (second == "*" || pair[1] == second))
        };
        self.0.iter().filter(move |(_, file)| file.paths.iter().any(has)).map(|(module, _)| module.join("::"))
    }
}

#[test]
fn folders_import_in_order() {
    let rank = |module: &str| {
        let folder = module.split("::").next().unwrap();
        ORDER
            .iter()
            .position(|name| *name == folder)
            .unwrap_or_else(|| panic!("{folder:?} has no place in the order"))
    };
    let imports = Library::read().imports();
    assert!(imports.contains(&("planner::race".into(), "error".into())), "re-exports are followed");
    let against: Vec<_> = imports.iter().filter(|(from, to)| rank(to) > rank(from)).collect();
    assert!(against.is_empty(), "these import against the order: {against:#?}");
}

#[test]
fn no_files_import_in_a_circle() {
    let imports = Library::read().imports();
    let modules = Vec::from_iter(BTreeSet::from_iter(imports.iter().flat_map(|(from, to)| [from, to])));
    let index = |module| modules.binary_search(&module).unwrap() as u32;
    let graph = DiGraph::<(), ()>::from_edges(imports.iter().map(|(from, to)| (index(from), index(to))));
    let named = |nodes: Vec<NodeIndex>| Vec::from_iter(nodes.iter().map(|node| modules[node.index()]));
    let circles: Vec<_> = tarjan_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1).map(named).collect();
    assert!(circles.is_empty(), "these import each other: {circles:#?}");
}

#[test]
fn topologies_are_named_only_where_edges_are_known() {
    let library = Library::read();
    let named: BTreeSet<_> =
        library.naming(["Topology", "*"]).filter(|module| !module.starts_with("geometry")).collect();
    assert_eq!(named, MAY_NAME_A_TOPOLOGY.map(String::from).into());
}

#[test]
fn only_sys_touches_the_system() {
    let library = Library::read();
    for path in [["time", "Instant"], ["std", "fs"], ["std", "process"], ["std", "thread"]] {
        // Ranks wait for each other, and a front end's stream is a `File`.
        let is_allowed =
            |module: &String| ["sys", "cluster", "frontend"].iter().any(|owner| module.starts_with(owner));
        let others: Vec<_> = library.naming(path).filter(|module| !is_allowed(module)).collect();
        assert!(others.is_empty(), "{others:?} use {path:?}");
    }
}
