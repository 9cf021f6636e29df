/**
 * Base64 modules, by a kernel's name and features. The bundler fills it with those that most renders need, from the
 * very code that it bundles. Anything else is traced on first use, to the same bytes.
 */
export const PRECOMPILED: Readonly<Record<string, string | undefined>> = {};
