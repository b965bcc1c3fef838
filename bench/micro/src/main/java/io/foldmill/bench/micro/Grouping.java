package io.foldmill.bench.micro;

import io.foldmill.shuffle.buffer.SortBuffer;
import io.foldmill.shuffle.format.RecordBatch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Adds Zipf-distributed words to the hash table, per record. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Grouping.RECORDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Grouping {
  static final int RECORDS = 2_000_000;

  /** Equal values are only counted; others are stored. */
  @Param({"true", "false"})
  public boolean equalValues;

  private List<RecordBatch> batches;
  private SortBuffer buffer;

  @Setup
  public void generate() throws IOException {
    batches = MapOutputs.generate(MapOutputs.Keys.ZIPF, RECORDS, equalValues, 1);
    buffer = new SortBuffer(MapOutputs.newWorkspace(), MapOutputs.Order.PREFIX.create(), 1);
  }

  @Benchmark
  public boolean group() throws IOException {
    buffer.clear();
    boolean full = false;
    for (RecordBatch batch : batches) {
      full |= buffer.add(batch);
    }
    return full;
  }
}
