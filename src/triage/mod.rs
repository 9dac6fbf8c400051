//! From symptoms to reports: signatures, confirmation, reduction and the findings store.
