/** A query's spans and operations, added up as a tree. */
@NullMarked
package dev.dovetail.engine.internal.telemetry.operator;

import org.jspecify.annotations.NullMarked;
