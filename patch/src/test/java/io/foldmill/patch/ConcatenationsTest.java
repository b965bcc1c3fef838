package io.foldmill.patch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

class ConcatenationsTest {
  /** Compiled here, because this project's own build leaves no concatenation to the JVM. */
  private static final String SOURCE =
      """
      public interface Sample {
        static String join() {
          byte b = -1; short s = 2; char c = 'c'; int i = 4; long l = 5; boolean z = true;
          float f = 0.1f; double d = 1e21; String none = null; char[] letters = {'x'};
          return ("" + b + s + c + i + l + z + f + d + none + (Object) null)
              .concat("a\\1b" + l + "\\2" + d + "end")
              .concat(i + "")
              .concat(("" + letters).substring(0, 3));
        }
      }
      """;

  @Test
  void joinEveryTypeAsTheJvmDoes(@TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Sample.java"), SOURCE);
    ToolProvider.getSystemJavaCompiler().run(null, null, null, "--release", "17", "" + source);
    byte[] original = Files.readAllBytes(folder.resolve("Sample.class"));
    ClassNode type = new ClassNode();
    new ClassReader(original).accept(type, 0);

    assertThat(Concatenations.spellOut(type)).isTrue();

    assertThat(Concatenations.spellOut(type)).as("any left").isFalse();
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    assertThat(new Loader().join(writer.toByteArray())).isEqualTo(new Loader().join(original));
  }

  private static final class Loader extends ClassLoader {
    Object join(byte[] sample) throws ReflectiveOperationException {
      return defineClass(null, sample, 0, sample.length).getMethod("join").invoke(null);
    }
  }
}
