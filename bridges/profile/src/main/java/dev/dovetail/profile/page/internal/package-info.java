/** The parts of a page, which the monitor's page uses too. Any thread may use them. */
@NullMarked
package dev.dovetail.profile.page.internal;

import org.jspecify.annotations.NullMarked;
