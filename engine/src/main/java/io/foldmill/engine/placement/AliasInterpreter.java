package io.foldmill.engine.placement;

import static io.foldmill.engine.placement.Alias.sourcesOf;
import static io.foldmill.engine.placement.Alias.union;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Follows references through one method, and notes on their holders what is done to them. */
final class AliasInterpreter extends BasicInterpreter {
  private final Program program;
  private final Types types;
  private final Aliases aliases;
  private final CallEffects calls;
  private final UserMethod method;
  private int parameters;

  AliasInterpreter(
      Program program, Types types, Aliases aliases, CallEffects calls, UserMethod method) {
    super(ASM9);
    this.program = program;
    this.types = types;
    this.aliases = aliases;
    this.calls = calls;
    this.method = method;
  }

  @Override
  public @Nullable BasicValue newValue(@Nullable Type type) {
    return type != null && type.getSort() >= Type.ARRAY
        ? new Alias(type, Set.of())
        : super.newValue(type);
  }

  @Override
  public @Nullable BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return value(type, Set.of(aliases.parameter(method, parameters++)));
  }

  @Override
  public @Nullable BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    if (!(instruction instanceof FieldInsnNode access)) {
      return super.newOperation(instruction);
    }
    // Only a static thread-local is looked into. One inside an object leaves that unchanged.
    Type type = Type.getType(access.desc);
    return types.isThreadLocal(type)
        ? new Alias(type, holderOf(access))
        : value(type, holderOf(access));
  }

  @Override
  public @Nullable BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue operand)
      throws AnalyzerException {
    if (instruction.getOpcode() == GETFIELD) {
      FieldInsnNode access = (FieldInsnNode) instruction;
      BasicValue owner = ownerOf(access, operand);
      CallEffects.read(owner, access);
      return value(Type.getType(access.desc), union(sourcesOf(owner), holderOf(access)));
    }
    if (instruction.getOpcode() == CHECKCAST) {
      Type type = Type.getObjectType(((TypeInsnNode) instruction).desc);
      // Outside a bridge method, a cast is how an element comes out of a generic container.
      return method.is(ACC_BRIDGE) ? value(type, sourcesOf(operand)) : element(type, operand);
    }
    return super.unaryOperation(instruction, operand);
  }

  @Override
  public @Nullable BasicValue binaryOperation(
      AbstractInsnNode instruction, BasicValue first, BasicValue second) throws AnalyzerException {
    if (instruction.getOpcode() == AALOAD) {
      String array = first.getType().getDescriptor();
      Type unknown = BasicValue.REFERENCE_VALUE.getType();
      if (!array.startsWith("[[")) { // To pick a row is not yet to read an element.
        CallEffects.read(first, instruction);
      }
      return element(array.startsWith("[") ? Type.getType(array.substring(1)) : unknown, first);
    }
    if (instruction.getOpcode() >= IALOAD && instruction.getOpcode() <= SALOAD) {
      CallEffects.read(first, instruction);
    }
    if (instruction.getOpcode() == PUTFIELD) {
      CallEffects.change(ownerOf((FieldInsnNode) instruction, first), instruction);
      for (Holder field : holderOf((FieldInsnNode) instruction)) {
        CallEffects.pass(second, field);
      }
    }
    return super.binaryOperation(instruction, first, second);
  }

  /** Every instruction with three operands stores into an array. */
  @Override
  public @Nullable BasicValue ternaryOperation(
      AbstractInsnNode instruction, BasicValue array, BasicValue index, BasicValue element) {
    CallEffects.change(array, instruction);
    CallEffects.store(element);
    return null;
  }

  @Override
  public @Nullable BasicValue naryOperation(
      AbstractInsnNode instruction, List<? extends BasicValue> operands) throws AnalyzerException {
    if (instruction instanceof MethodInsnNode call) {
      return value(Type.getReturnType(call.desc), calls.apply(call, operands));
    }
    if (instruction instanceof InvokeDynamicInsnNode site) {
      MethodInsnNode call = Lambda.callBehind(site);
      if (call == null) {
        for (BasicValue operand : operands) {
          CallEffects.show(operand, site);
        }
      } else if (!operands.isEmpty() && !call.name.equals("<init>")) {
        calls.apply(call, operands); // The captured values are the first operands of that call.
      }
    }
    return super.naryOperation(instruction, operands);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, BasicValue value, BasicValue expected) {
    CallEffects.pass(value, aliases.result(method));
  }

  @Override
  public BasicValue merge(BasicValue one, BasicValue other) {
    return one instanceof Alias first && other instanceof Alias second
        ? first.merge(second)
        : super.merge(one, other);
  }

  private @Nullable BasicValue element(Type type, BasicValue from) {
    Set<Holder> sources = sourcesOf(from);
    return value(
        type, Types.isObject(type) ? sources : union(sources, Set.of(aliases.elements(type))));
  }

  private @Nullable BasicValue value(Type type, Set<Holder> sources) {
    return sources.isEmpty() || types.isValue(type) || types.isService(type)
        ? newValue(type)
        : new Alias(type, sources);
  }

  /** Returns the object whose field is accessed, which for an enum may be any constant. */
  private BasicValue ownerOf(FieldInsnNode access, BasicValue operand) {
    Set<Holder> sources = sourcesOf(operand);
    for (FieldInsnNode constant : program.constantsBehind(access)) {
      sources = union(sources, holderOf(constant));
    }
    return new Alias(operand.getType(), sources);
  }

  private Set<Holder> holderOf(FieldInsnNode access) {
    UserField field = program.field(access);
    return field == null ? Set.of() : Set.of(aliases.field(field));
  }
}
