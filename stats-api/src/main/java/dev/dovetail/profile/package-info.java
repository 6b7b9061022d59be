/**
 * What a run did and why it was slow: a report for each rank, the run put together, and the
 * verdict. Everything here is an immutable value that any thread may use.
 */
@NullMarked
package dev.dovetail.profile;

import org.jspecify.annotations.NullMarked;
