package io.foldmill.checks;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;

/** Keys that each lack something. */
final class Keys {
  private Keys() {}

  static class Unsortable implements Writable {
    String text = "";

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(text);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      text = in.readUTF();
    }

    @Override
    public String toString() {
      return text;
    }
  }

  static class Unhashed extends Unsortable implements WritableComparable<Unhashed> {
    static Unhashed of(Object text) {
      Unhashed key = new Unhashed();
      key.text = text.toString();
      return key;
    }

    @Override
    public int compareTo(Unhashed other) {
      return text.compareTo(other.text);
    }
  }

  static class Unmakable extends Unhashed {
    Unmakable(Object text) {
      this.text = text.toString();
    }
  }
}
