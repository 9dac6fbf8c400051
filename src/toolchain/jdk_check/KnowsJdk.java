import java.lang.reflect.InvocationTargetException;

/** Prints "no" if the compiler on the class path cannot parse this JDK's version. */
final class KnowsJdk {
    public static void main(String[] arguments) throws IllegalAccessException {
        for (String shading : new String[] {"", "org.jetbrains.kotlin."}) {
            try {
                Class.forName(shading + "com.intellij.util.lang.JavaVersion").getMethod("current").invoke(null);
            } catch (InvocationTargetException refusal) {
                System.out.println("no");
            } catch (ClassNotFoundException | NoSuchMethodException elsewhere) {
                // A compiler has the class under one of the names at most.
            }
        }
    }
}
