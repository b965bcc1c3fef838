package io.foldmill.cli.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.io.Text;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes a jar of one class: Hadoop's {@code Text} with the methods of {@link FasterText}. The
 * launcher puts it ahead of the Hadoop that it was made from, and behind any that the user prefers.
 */
public final class TextPatch {
  private TextPatch() {}

  /** Takes the path of the jar. */
  public static void main(String[] args) throws IOException {
    Path jar = Path.of(args[0]).toAbsolutePath();
    Files.createDirectories(jar.getParent());
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      JarEntry entry = new JarEntry("org/apache/hadoop/io/Text.class");
      entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0)); // So that builds are reproducible.
      out.putNextEntry(entry);
      out.write(patchedText());
    }
  }

  static byte[] patchedText() throws IOException {
    ClassNode text = read(Text.class);
    for (MethodNode method : read(FasterText.class).methods) {
      if (!method.name.equals("<init>")) {
        text.methods.removeIf(old -> old.name.equals(method.name) && old.desc.equals(method.desc));
        text.methods.add(moved(method, text.name));
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    text.accept(writer);
    return writer.toByteArray();
  }

  /** Line numbers go, as they would point into the wrong file. */
  private static MethodNode moved(MethodNode method, String owner) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof FieldInsnNode field && field.owner.endsWith("/FasterText")) {
        field.owner = owner;
      } else if (instruction instanceof LineNumberNode) {
        method.instructions.remove(instruction);
      }
    }
    method.localVariables.removeIf(variable -> variable.name.equals("this"));
    return method;
  }

  private static ClassNode read(Class<?> type) throws IOException {
    ClassNode node = new ClassNode();
    try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      new ClassReader(Objects.requireNonNull(in)).accept(node, ClassReader.SKIP_FRAMES);
    }
    return node;
  }
}
