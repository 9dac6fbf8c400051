private interface I { companion object }
