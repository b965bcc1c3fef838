/** JMH benchmarks of the engine's inner loops, run by {@code bench/jmh}. */
@NullMarked
package io.foldmill.bench.micro;

import org.jspecify.annotations.NullMarked;
