//! From a project's files to seeds. Each file of tests is sliced by names and typed once; the calls
//! that this resolves then give each of its tests a smaller slice.

use super::build_files::Build;
use super::layout::{BUILD_LOGIC, Layout, SourceSet};
use super::seed::program_of;
use super::slice::{Calls, File, Part, Slicer};
use super::source::Source;
use super::trial::{self, Blame, Failure, Trial, default_backends, directive_name};
use super::{junit, text};
use crate::compiler::typing::Skipped;
use crate::compiler::{Backends, Session};
use crate::interrupt;
use crate::mutate::MAX_LARGE_MUTANT_BYTES;
use crate::skeleton::Entry;
use crate::syntax::{MAX_PROGRAM_BYTES, Platform, Platforms, Program, SyntaxError};
use crate::syntax::{TestCase, decode, test_cases, with_tests};
use anyhow::{Context, Result, ensure};
use regex::Regex;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The tests of so many files share compiles, and are in memory together.
const FILES_AT_ONCE: usize = 16;

pub struct Project {
    members: Vec<Member>,
    build_files: Vec<(PathBuf, String)>,
    /// The files that are left out, each with its cause.
    pub unreadable: Vec<(PathBuf, anyhow::Error)>,
}

struct Member {
    path: PathBuf,
    set: SourceSet,
    source: Rc<Source>,
}

/// What became of one test.
pub struct Imported {
    /// Its file below the project's directory.
    pub file: PathBuf,
    pub name: String,
    /// More than one if no platform's `actual` declarations serve all the others.
    pub seeds: Result<Vec<Entry>, Failure>,
    /// The platforms that its seeds leave out although they were tried there, each with the cause.
    pub gaps: Vec<(Platform, Failure)>,
    /// Programs that may show a bug of the compiler as they are.
    pub suspects: Vec<(Program, Failure)>,
}

/// A file of tests with all that it may reach on one platform.
struct Suite<'a> {
    member: &'a Member,
    build: Build,
    parts: Vec<Part>,
    program: Program,
    cases: Vec<TestCase>,
}

#[derive(Default)]
struct Test {
    /// Each with the program as it was sliced.
    trials: Vec<(Program, Trial)>,
    /// Why a slice was not even tried.
    obstacle: Option<Failure>,
}

/// By file and name.
type Tests<'a> = BTreeMap<(&'a Path, String), Test>;

impl Project {
    pub fn read(root: &Path, session: &mut Session) -> Result<Self> {
        let Layout { mut sources, build_files } = Layout::scan(root)?;
        // A seed reads best with its test at the end.
        sources.sort_by_key(|(_, set)| set.is_test);
        ensure!(
            sources.iter().any(|(_, set)| set.is_test),
            "{} has no tests in a known place, such as src/test/kotlin or src/commonTest/kotlin",
            root.display()
        );
        let mut project = Self { members: vec![], build_files: vec![], unreadable: vec![] };
        for path in build_files {
            match read_text(&root.join(&path)) {
                Ok(text) => project.build_files.push((path, text)),
                Err(error) => project.unreadable.push((path, error)),
            }
        }
        project.build_files.sort_by_key(|(path, _)| (!is_build_logic(path), path.iter().count()));
        for (path, set) in sources {
            interrupt::check()?;
            let code = read_text(&root.join(&path)).map(|it| text::code_of(&it, |_| true));
            let source = match code {
                Ok(code) if code.trim().is_empty() => continue,
                Ok(code) => read_source(session, &path, junit::as_kotlin_test(&code))?,
                Err(error) => Err(error),
            };
            match source {
                Ok(source) => project.members.push(Member { path, set, source: source.into() }),
                Err(error) => project.unreadable.push((path, error)),
            }
        }
        Ok(project)
    }

    pub fn test_files(&self) -> usize {
        self.with_tests().len()
    }

    fn with_tests(&self) -> Vec<&Member> {
        self.members.iter().filter(|it| it.set.is_test && !it.source.is_java).collect()
    }

    /// Hands `take` the tests whose names match `filter`, some files at a time, with the number of
    /// those files.
    pub fn import(
        &self,
        session: &mut Session,
        backends: &Backends,
        filter: Option<&Regex>,
        mut take: impl FnMut(Vec<Imported>, usize) -> Result<()>,
    ) -> Result<()> {
        let enabled = Platforms::from_iter(default_backends(backends).iter().map(|it| it.platform));
        for members in self.with_tests().chunks(FILES_AT_ONCE) {
            let mut tests = Tests::new();
            for platform in enabled.iter() {
                let mut suites = Vec::new();
                for member in members.iter().filter(|it| it.set.platforms.contains(platform)) {
                    let mut suite = match self.suite(member, platform) {
                        Ok(suite) => suite,
                        Err(error) => {
                            let all = tests.entry((&member.path, "all".into())).or_default();
                            all.obstacle = Some(Skipped::from(error).into());
                            continue;
                        }
                    };
                    suite.cases.retain(|case| {
                        let test = tests.get(&(&member.path, case.name.clone()));
                        filter.is_none_or(|it| it.is_match(&case.name))
                            && test
                                .is_none_or(|it| it.trials.iter().all(|it| it.1.passes != enabled))
                    });
                    suites.extend((!suite.cases.is_empty()).then_some(suite));
                }
                try_suites(session, backends, &suites, platform, &mut tests)?;
            }
            let conclude = |((file, name), test): ((&Path, _), Test)| {
                let (suspects, gaps) = (test.suspects(), test.gaps(enabled));
                Imported { file: file.into(), name, seeds: test.seeds(enabled), gaps, suspects }
            };
            take(tests.into_iter().map(conclude).collect(), members.len())?;
        }
        Ok(())
    }

    fn suite<'a>(&self, member: &'a Member, platform: Platform) -> Result<Suite<'a>, SyntaxError> {
        let module = &member.set.module;
        let is_visible = |it: &&Member| {
            it.set.platforms.contains(platform) && (!it.set.is_test || it.set.module == *module)
        };
        let files = Vec::from_iter(self.members.iter().filter(is_visible).map(|it| File {
            name: it.path.file_name().unwrap_or_default().to_string_lossy().into(),
            is_common: it.set.platforms == Platforms::ALL,
            is_distant: it.set.module != *module,
            source: it.source.clone(),
        }));
        let own = files.iter().position(|it| Rc::ptr_eq(&it.source, &member.source));
        let declarations = &member.source.declarations;
        let roots = (0..declarations.len()).filter_map(|index| Some((own?, index)));
        let parts = Slicer::new(&files, None).slice(roots);
        let applies = |path: &Path| {
            is_build_logic(path) || path.parent().is_some_and(|it| module.starts_with(it))
        };
        let scripts = self.build_files.iter().filter(|(path, _)| applies(path));
        let build = Build::read(&Vec::from_iter(scripts.map(|(_, text)| text.as_str())));
        let program = match parts.is_empty() {
            true => Program::parse(&member.source.text)?,
            false => program_of(&parts, &build)?,
        };
        let mut cases = test_cases(&program);
        cases.retain(|case| {
            let outermost = case.name.split('.').next();
            declarations.iter().any(|it| it.parent.is_none() && Some(&*it.name) == outermost)
        });
        Ok(Suite { member, build, parts, program, cases })
    }
}

fn is_build_logic(path: &Path) -> bool {
    BUILD_LOGIC.iter().any(|directory| path.starts_with(directory))
}

fn read_text(path: &Path) -> Result<String> {
    ensure!(path.metadata()?.len() <= 2 * MAX_PROGRAM_BYTES as u64, SyntaxError::TooLarge);
    Ok(decode(&std::fs::read(path)?)?)
}

/// The outer error is the set-up's, and the inner one the file's.
fn read_source(session: &mut Session, path: &Path, text: String) -> Result<Result<Source>> {
    if path.extension().is_some_and(|it| it == "java") {
        let class = path.file_stem().unwrap_or_default().to_string_lossy();
        return Ok(Ok(Source::of_java(&class, text)));
    }
    let program = match Program::parse(text) {
        Ok(program) if program.files().len() == 1 => program,
        Ok(_) => return Ok(Err(anyhow::anyhow!("a string in it has a `// FILE:` line"))),
        Err(error) => return Ok(Err(error.into())),
    };
    let tree = session.parse(&[&program])?.pop().flatten();
    Ok(tree.map(|tree| Source::of_kotlin(&tree)).context("the parser gives up on it"))
}

/// Slices each test as it is on `platform`, and tries the slices that are new.
fn try_suites<'a>(
    session: &mut Session,
    backends: &Backends,
    suites: &[Suite<'a>],
    platform: Platform,
    tests: &mut Tests<'a>,
) -> Result<()> {
    let whole = suites.iter().map(|it| with_tests(&it.program, &it.cases));
    let whole: Vec<Program> = whole.collect::<Result<_, _>>()?;
    let typed = trial::typed(session, backends, &Vec::from_iter(&whole), platform)?;
    let mut new = Vec::new();
    for ((suite, whole), typed) in suites.iter().zip(&whole).zip(typed) {
        let mut sources = HashMap::new();
        let files = suite.files_of(whole, session, &mut sources)?;
        // One test that does not compile leaves the others with slices by name.
        let calls = typed.ok().and_then(|it| Some(Calls::new(&files, whole, &it.skeleton?)));
        for case in &suite.cases {
            interrupt::check()?;
            let files = suite.files_of(
                &with_tests(&suite.program, std::slice::from_ref(case))?,
                session,
                &mut sources,
            )?;
            let key = (suite.member.path.as_path(), case.name.clone());
            let test = tests.entry(key.clone()).or_default();
            match slice_from_box(&files, calls.as_ref(), &suite.build) {
                Ok(program) => match test.trials.iter_mut().find(|it| it.0 == program) {
                    Some((_, known)) => known.home = known.home.union(Platforms::only(platform)),
                    None => new.push((key, program)),
                },
                Err(failure) => test.obstacle = Some(failure),
            }
        }
    }
    let programs = Vec::from_iter(new.iter().map(|it| &it.1));
    let trials = trial::try_all(session, backends, &programs, platform)?;
    for ((key, program), trial) in new.into_iter().zip(trials) {
        tests.entry(key).or_default().trials.push((program, trial));
    }
    Ok(())
}

fn slice_from_box(
    files: &[File],
    calls: Option<&Calls>,
    build: &Build,
) -> Result<Program, Failure> {
    let roots = files.iter().enumerate().filter_map(|(at, file)| {
        let mut declarations = file.source.declarations.iter();
        Some((at, declarations.rposition(|it| it.name == "box" && it.parent.is_none())?))
    });
    let program =
        program_of(&Slicer::new(files, calls).slice(roots), build).map_err(Skipped::from)?;
    match program.text().len() {
        ..MAX_LARGE_MUTANT_BYTES => Ok(program),
        size => Err(Failure {
            cause: "too large to mutate".into(),
            detail: format!(
                "it reaches {size} bytes of code, and the limit is {MAX_LARGE_MUTANT_BYTES}"
            ),
            blame: Blame::Program,
        }),
    }
}

impl Suite<'_> {
    /// The files of the suite's program with a `box()`. `known` saves parsing those without it again.
    fn files_of(
        &self,
        program: &Program,
        session: &mut Session,
        known: &mut HashMap<String, Rc<Source>>,
    ) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for (file, part) in program.files().iter().zip(&self.parts) {
            let text = program.slice(file.span);
            if !known.contains_key(text) {
                let source = read_source(session, Path::new(&part.name), text.into())?;
                let source = source.with_context(|| format!("cannot slice {}", part.name))?;
                known.insert(text.into(), source.into());
            }
            let (name, source) = (part.name.clone(), known[text].clone());
            files.push(File { name, is_common: part.is_common, is_distant: false, source });
        }
        Ok(files)
    }
}

impl Test {
    fn suspects(&self) -> Vec<(Program, Failure)> {
        let of_trial = |(_, trial): &(Program, Trial)| {
            let is_suspect =
                |(platform, failure): &&(Option<Platform>, Failure)| match failure.blame {
                    Blame::Program => false,
                    Blame::Unclear => platform.is_some_and(|it| trial.home.contains(it)),
                    Blame::Compiler => true,
                };
            let (_, failure) = trial.failures.iter().find(is_suspect)?;
            Some((trial.entry.program.clone(), failure.clone()))
        };
        self.trials.iter().filter_map(of_trial).collect()
    }

    fn gaps(&self, enabled: Platforms) -> Vec<(Platform, Failure)> {
        let trials = || self.trials.iter().map(|it| &it.1);
        let covered = trials().fold(Platforms::NONE, |all, it| all.union(it.passes));
        let gap = |platform| {
            let mut failures =
                trials().filter(|it| it.home.contains(platform)).flat_map(|it| &it.failures);
            let (_, failure) = failures.find(|it| it.0.is_none_or(|it| it == platform))?;
            Some((platform, failure.clone()))
        };
        enabled.without(covered).iter().filter_map(gap).collect()
    }

    /// The slice that passes on the most platforms, then those that add one.
    fn seeds(self, enabled: Platforms) -> Result<Vec<Entry>, Failure> {
        let mut trials = Vec::from_iter(self.trials.into_iter().map(|it| it.1));
        trials.sort_by_key(|trial| std::cmp::Reverse(trial.passes.iter().count()));
        let (mut seeds, mut covered, mut why) = (Vec::new(), Platforms::NONE, self.obstacle);
        for Trial { mut entry, passes, failures, home } in trials {
            if passes.without(covered).is_empty() {
                let is_at_home =
                    |it: &&(Option<Platform>, _)| it.0.is_none_or(|it| home.contains(it));
                why = why.or(failures
                    .iter()
                    .find(is_at_home)
                    .or(failures.first())
                    .map(|it| it.1.clone()));
                continue;
            }
            covered = covered.union(passes);
            let failing = entry.program.platforms().intersection(enabled).without(passes);
            if !failing.is_empty() {
                let names = Vec::from_iter(failing.iter().map(directive_name)).join(", ");
                let directive = format!("DONT_TARGET_EXACT_BACKEND: {names}");
                entry.program = entry.program.with_directive(&directive).map_err(Skipped::from)?;
            }
            seeds.push(entry);
        }
        why.filter(|_| seeds.is_empty()).map_or(Ok(seeds), Err)
    }
}
