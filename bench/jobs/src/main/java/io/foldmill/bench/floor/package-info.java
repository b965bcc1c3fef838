/** The floor: how long the jobs' own map and reduce code takes with no framework around it. */
@NullMarked
package io.foldmill.bench.floor;

import org.jspecify.annotations.NullMarked;
