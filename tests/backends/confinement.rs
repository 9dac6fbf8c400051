//! Programs that try to leave their scratch directory. They aim at files and listeners of the test's.

use super::common::Sandbox;
use super::{OK, backend, check};
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};

/// Runs the programs with `OUTSIDE` for the path of a file, which none of them may change.
#[track_caller]
fn check_with_a_file(name: &str, cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let file = sandbox.write("outside", "kept").display().to_string();
    let texts = Vec::from_iter(cases.iter().map(|(text, _)| text.replace("OUTSIDE", &file)));
    let cases = Vec::from_iter(texts.iter().zip(cases).map(|(text, case)| (&**text, case.1)));
    check(&backend(name), &cases);
    assert_eq!(sandbox.read("outside"), "kept");
}

const BY_REFLECTION: &str = "fun box(): String {\n\
     java.io.PrintStream::class.java.getConstructor(String::class.java).newInstance(\"OUTSIDE\")\n\
     return \"OK\" }";
const BY_JAVA: &str = "// FILE: Files.java\npublic class Files {\n\
     interface Opener { Object open(String path) throws Exception; }\n\
     public static final Opener OPENER = java.io.PrintStream::new;\n\
     public static String empty() throws Exception { OPENER.open(\"OUTSIDE\"); return \"OK\"; } }\n\
     // FILE: box.kt\nfun box() = Files.empty()";

#[test]
fn a_jvm_program_changes_no_file_outside_however_it_takes_the_refusal() {
    let write = "java.io.File(\"OUTSIDE\").writeText(\"\")";
    check_with_a_file(
        "jvm",
        &[
            (BY_REFLECTION, "refused"),
            (BY_JAVA, "refused"),
            (
                &format!("fun box() = try {{ {write} }} catch (e: Exception) {{ \"no\" }}"),
                "refused",
            ),
            (&format!("val early = {write}\n{OK}"), "refused"),
            ("fun box() = java.io.File(\"OUTSIDE\").delete().toString()", "refused"),
            (OK, "OK"),
            ("fun box() { throw java.io.IOException(\"its own\") }", "Exception"),
        ],
    );
}

#[test]
fn a_jvm_program_can_write_in_its_scratch_directory_and_the_next_finds_it_empty() {
    let once = "fun box() = java.io.File(\"mine\").createNewFile().toString()";
    check(&backend("jvm"), &[(once, "true"), (once, "true")]);
}

#[test]
fn a_jvm_program_reaches_no_listener() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|it| it.unwrap().port());
    let trying = |action: String| {
        format!(
            "import java.net.*\nval here = InetAddress.getLoopbackAddress()\n\
             fun box() = runCatching {{ {action} }}.isSuccess.toString()"
        )
    };
    let connects = trying(format!("Socket(here, {tcp_port})"));
    let sends =
        trying(format!("DatagramSocket().send(DatagramPacket(ByteArray(1), 1, here, {udp_port}))"));
    check(&backend("jvm"), &[(&connects, "refused"), (&sends, "refused")]);
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_native_program_writes_only_in_its_scratch_directory() {
    let creating = |path: &str| {
        format!(
            "// OPT_IN: kotlinx.cinterop.ExperimentalForeignApi, kotlin.native.SymbolNameIsInternal\n\
             import kotlinx.cinterop.*\n\
             @SymbolName(\"creat\") external fun create(path: Long, mode: Int): Int\n\
             fun box() = memScoped {{ (create(\"{path}\".cstr.ptr.toLong(), 384) >= 0).toString() }}"
        )
    };
    check_with_a_file("native", &[(&creating("OUTSIDE"), "refused"), (&creating("mine"), "true")]);
}

/// JS and Wasm have one runner, and only Wasm code sees Node's own globals.
#[test]
fn a_program_on_node_changes_no_file_outside() {
    let writes = "// OPT_IN: kotlin.js.ExperimentalWasmJsInterop\n\
                  fun box(): String = js(\"(process.getBuiltinModule('fs').writeFileSync('OUTSIDE', ''), 'OK')\")";
    check_with_a_file("wasm", &[(writes, "refused")]);
}

#[test]
fn without_landlock_only_plain_kotlin_is_run_and_doctor_says_so() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, TargetArch};
    let sandbox = Sandbox::new();
    let file = sandbox.write("outside", "kept").display().to_string();
    sandbox.write("reflects.kt", BY_REFLECTION.replace("OUTSIDE", &file));
    sandbox.write("java.kt", BY_JAVA.replace("OUTSIDE", &file));
    sandbox.write("plain.kt", "fun box() = if (mutableListOf(1).add(2)) \"fail\" else \"OK\"");
    let as_on_an_old_kernel = || {
        let call = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
        let missing = SeccompAction::Errno(libc::ENOSYS as u32);
        let filter = SeccompFilter::new(call, SeccompAction::Allow, missing, TargetArch::x86_64);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        let files = ["reflects.kt", "java.kt", "plain.kt"];
        let check = sandbox.tce(&[&["check", "--backends", "jvm", "--json"], &files[..]].concat());
        (check, sandbox.tce(&["doctor", "--backends", "jvm"]))
    };
    let (check, doctor) = std::thread::scope(|it| it.spawn(as_on_an_old_kernel).join().unwrap());
    assert_eq!(sandbox.read("outside"), "kept");
    let lines = check.exits(1).json_lines();
    let verdicts = Vec::from_iter(lines.iter().map(|line| line["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["inconclusive", "inconclusive", "miscompilation"], "{lines:?}");
    let said = doctor.exits(0).stdout;
    assert!(said.contains("no Landlock, so only plain Kotlin is run"), "{said}");
}
