package io.foldmill.engine.task;

import io.foldmill.Counts;
import java.io.DataOutput;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.GenericCounter;

/** A counter of one try, of the type that both APIs accept, and cheap enough for every record. */
@SuppressWarnings("deprecation") // Hadoop's API includes setDisplayName.
final class Tally extends Counters.Counter {
  final Counts.Name name;
  private final AtomicLong value = new AtomicLong();

  /** The engine counts its own from one thread at a time; users' code may use many. */
  private final boolean contended;

  private String displayName;

  Tally(Counts.Name name) {
    this.name = name;
    this.displayName = name.counter();
    this.contended = !name.group().equals(TaskCounter.class.getName());
  }

  @Override
  public void increment(long amount) {
    if (contended) {
      value.addAndGet(amount);
    } else {
      value.setPlain(value.getPlain() + amount);
    }
  }

  @Override
  public long getValue() {
    return value.get();
  }

  @Override
  public long getCounter() {
    return getValue();
  }

  @Override
  public void setValue(long newValue) {
    value.set(newValue);
  }

  @Override
  public String getName() {
    return name.counter();
  }

  @Override
  public String getDisplayName() {
    return displayName;
  }

  @Override
  public void setDisplayName(String displayName) {
    this.displayName = displayName;
  }

  @Override
  public Counter getUnderlyingCounter() {
    return new GenericCounter(getName(), displayName, getValue());
  }

  @Override
  public void write(DataOutput out) throws IOException {
    getUnderlyingCounter().write(out);
  }
}
