//! Programs that have a `main` or `kotlin.test` tests in place of `box()`.

use super::*;

const TESTS: &str = "import kotlin.test.*
abstract class Base {
    var count = 0
    @BeforeTest fun prepare() { count += 10 }
    @Test fun inherited() = assertEquals(11, ++count)
}
class Counts : Base() {
    @AfterTest fun report() = print(count)
    @Test fun startsAfresh() { count += 2 }
    @Ignore @Test fun broken() { fail() }
}";
const TESTS_IN_TWO_PACKAGES: &str = "// FILE: a.kt
package a
import kotlin.test.Test
class A { class B { @Test fun first() = print(1) } }
// FILE: b.kt
package b
@kotlin.test.Test fun second() = print(2)
// FILE: c.kt
class Unused";
const NEVER_RESUMED: &str = "suspend fun main() = kotlin.coroutines.suspendCoroutine<Unit> {}";

#[test]
fn main_and_tests_run_once_on_every_platform() {
    let waits = "Unloadable(\"it waits for an event loop, which programs do not have here\")";
    for name in ["native", "jvm", "js", "wasm"] {
        check(
            &backend(name),
            &[
                ("fun main(args: Array<String>) = println(args.size)", "Returned(None) | 0"),
                ("suspend fun main() { println(1); error(\"no\") }", "IllegalStateException | 1"),
                (NEVER_RESUMED, waits),
                (TESTS, "OK | 1112"),
                (TESTS_IN_TWO_PACKAGES, "OK | 12"),
                ("@kotlin.test.Test fun a() = kotlin.test.assertEquals(1, 2)", "AssertionError"),
            ],
        );
    }
}
