/**
 * Settings as people and launchers write them: sizes, durations and environment variables.
 * Everything here is stateless and runs on the calling thread.
 */
@NullMarked
package dev.dovetail.engine.internal.config;

import org.jspecify.annotations.NullMarked;
