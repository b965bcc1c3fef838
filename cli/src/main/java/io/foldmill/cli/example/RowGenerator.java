package io.foldmill.cli.example;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * Makes the rows of the sort benchmark's {@code gensort}, from any row on. They come from a linear
 * congruential generator of 128 bits, which starts at 0 and takes one step per row.
 */
final class RowGenerator {
  private static final long MULTIPLIER_HIGH = 0x2360ed051fc65da4L;
  private static final long MULTIPLIER_LOW = 0x4385df649fccf645L;
  private static final long INCREMENT_HIGH = 0x4a696d4772617952L;
  private static final long INCREMENT_LOW = 0x4950202020202001L;

  private final ByteBuffer row = ByteBuffer.allocate(RowInputFormat.ROW_BYTES);
  private long number;
  private long high;
  private long low;

  RowGenerator(long firstRow) {
    // After n steps from 0, the state is c * (a^n - 1) / (a - 1).
    BigInteger a = join(MULTIPLIER_HIGH, MULTIPLIER_LOW);
    BigInteger divisor = a.subtract(BigInteger.ONE);
    BigInteger power = a.modPow(BigInteger.valueOf(firstRow), divisor.shiftLeft(2 * Long.SIZE));
    BigInteger state =
        power
            .subtract(BigInteger.ONE)
            .divide(divisor)
            .multiply(join(INCREMENT_HIGH, INCREMENT_LOW));
    number = firstRow;
    high = state.shiftRight(Long.SIZE).longValue();
    low = state.longValue();
  }

  /** Returns the next row, in an array that the next call fills again. */
  byte[] next() {
    step();
    row.clear().putLong(high).putShort((short) (low >>> 48)).putShort((short) 0x0011);
    for (int digit = 31; digit >= 0; digit--) {
      row.put(hex(digit < 16 ? number >>> (4 * digit) : 0));
    }
    row.putInt(0x8899aabb);
    for (int digit = 11; digit >= 0; digit--) {
      row.putInt(hex(low >>> (4 * digit)) * 0x01010101);
    }
    number++;
    return row.putInt(0xccddeeff).array();
  }

  private void step() {
    long product = low * MULTIPLIER_LOW;
    long overflow = Math.multiplyHigh(low, MULTIPLIER_LOW) + (low < 0 ? MULTIPLIER_LOW : 0);
    high = overflow + low * MULTIPLIER_HIGH + high * MULTIPLIER_LOW + INCREMENT_HIGH;
    low = product + INCREMENT_LOW;
    if (Long.compareUnsigned(low, product) < 0) {
      high++;
    }
  }

  private static byte hex(long lastDigit) {
    return (byte) "0123456789ABCDEF".charAt((int) (lastDigit & 0xf));
  }

  private static BigInteger join(long high, long low) {
    return new BigInteger(1, ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }
}
