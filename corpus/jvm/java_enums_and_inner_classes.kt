// TARGET_BACKEND: JVM
// FILE: Train.java
public class Train<T> {
    public enum Gear { LOW { @Override public int speed() { return 1; } }, HIGH; public int speed() { return 5; } }
    public final T name;
    public Train(T name) { this.name = name; }
    public class Car {
        public int seats;
        public Car(int seats) { this.seats = seats; }
        public T owner() { return name; }
    }
}

// FILE: main.kt
class Sleeper(name: String) : Train<String>(name) {
    inner class Cabin(beds: Int = 2) : Car(beds * 2) {
        fun describe(gear: Gear): String = when (gear) {
            Gear.LOW -> owner() + seats++
            Gear.HIGH -> name + seats * gear.speed()
        }
    }
}

fun box(): String {
    val cabin = Sleeper("n").Cabin()
    val text = Train.Gear.entries.joinToString("", transform = cabin::describe) + enumValueOf<Train.Gear>("LOW").speed()
    return if (text == "n4n251") "OK" else text
}
