/**
 * The history's tables and queries. One schema and one set of statements serve SQLite and
 * PostgreSQL. Every method blocks. Times are stored as milliseconds since 1970.
 */
@NullMarked
package io.coxswain.history.store;

import org.jspecify.annotations.NullMarked;
