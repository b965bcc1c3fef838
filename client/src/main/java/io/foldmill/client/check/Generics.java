package io.foldmill.client.check;

import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads what a class makes of the type parameters and methods of a generic API. */
final class Generics {
  private Generics() {}

  /** Returns the class that {@code type} gives a parameter of {@code api}, if it gives one. */
  static Optional<Class<?>> argument(Class<?> type, Class<?> api, int index) {
    Type argument = resolve(type, api, index);
    if (argument instanceof ParameterizedType generic) {
      argument = generic.getRawType();
    }
    return argument instanceof Class<?> found ? Optional.of(found) : Optional.empty();
  }

  /** Returns the method, as its author wrote it, by which {@code type} overrides this one. */
  static Optional<Method> override(Class<?> type, Method original) {
    Class<?> api = original.getDeclaringClass();
    // An override with narrower parameters comes with a bridge, in its own class or a subclass.
    Method bridge = null;
    for (Class<?> owner = type; owner != null && owner != api; owner = owner.getSuperclass()) {
      List<Method> narrower = new ArrayList<>();
      for (Method method : owner.getDeclaredMethods()) {
        if (!method.getName().equals(original.getName())) {
          continue;
        }
        boolean exact = Arrays.equals(method.getParameterTypes(), original.getParameterTypes());
        if (exact && !method.isBridge()) {
          return Optional.of(method);
        } else if (exact) {
          bridge = method;
        } else if (!method.isBridge() && takesSubtypes(method, original)) {
          narrower.add(method);
        }
      }
      if (bridge != null && !narrower.isEmpty()) {
        return Optional.of(narrower.size() == 1 ? narrower.get(0) : bridge);
      }
    }
    return Optional.ofNullable(bridge);
  }

  private static boolean takesSubtypes(Method method, Method original) {
    Class<?>[] taken = method.getParameterTypes();
    Class<?>[] bounds = original.getParameterTypes();
    boolean fits = taken.length == bounds.length;
    for (int i = 0; fits && i < taken.length; i++) {
      fits = bounds[i].isAssignableFrom(taken[i]);
    }
    return fits;
  }

  private static Type resolve(Class<?> type, Class<?> api, int index) {
    Type parameter = api.getTypeParameters()[index];
    if (type == api || !api.isAssignableFrom(type)) {
      return parameter;
    }
    List<Type> parents = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
    if (type.getSuperclass() != null) {
      parents.add(0, type.getGenericSuperclass());
    }
    for (Type parent : parents) {
      Class<?> raw = (Class<?>) (parent instanceof ParameterizedType p ? p.getRawType() : parent);
      if (api.isAssignableFrom(raw)) {
        Type inherited = resolve(raw, api, index);
        int position = Arrays.<Type>asList(raw.getTypeParameters()).indexOf(inherited);
        return position >= 0 && parent instanceof ParameterizedType generic
            ? generic.getActualTypeArguments()[position]
            : inherited;
      }
    }
    return parameter;
  }
}
