// TARGET_BACKEND: JVM
@file:JvmName(T)
const val T: String = " ".trim()
// LANGUAGE: +IntrinsicConstEvaluation
