// Puts sites and checks into one function. The checks are calls to `support.ll`, so no block has to be split.
import { BYTES, type DType } from '../../numeric/dtype.ts';
import { ACCESS_TYPES } from '../manifest.ts';
import { matchFormat } from './formats.ts';
import {
  copiedType,
  CUT_INDEX,
  ELEMENT_ADDRESS,
  GLOBAL,
  listAt,
  LOCAL,
  LOCALS,
  parseCall,
  printCall,
  sizeOf,
  valueOf,
  type Call,
  type Instruction,
  type IrFunction,
} from './syntax.ts';

export interface CheckContext {
  /** 0 outside the user's files. */
  siteOf(location: string | undefined): number;
  readonly strings: ReadonlyMap<string, string>;
  /** Hears of each call from one of the user's lines. */
  noteCall(callee: string, site: number): void;
  /** Firmware may hand the device any variable whose address it takes. Its `long` has the library's width. */
  readonly isFirmware: boolean;
}

const pattern = (text: string): RegExp => new RegExp(`^${text.replaceAll('%v', LOCAL)}`);
const ALLOCA = pattern('(%v) = alloca ');
const LOAD = pattern('(%v = load (?:volatile )?(?!atomic)(.+)), ptr (%v|null)(, align .*)');
const STORE = pattern('(store (?:volatile )?(?!atomic)(\\w+) .+), ptr (%v|null)(, align .*)');
const DIVISION = pattern('%v = [su](?:div|rem) (?:exact )?(i\\d+) [^,]+, (%v|0)$');
const LABEL = /^([\w.$-]+):/;

/** An instruction whose second operand is a pointer that it follows. */
const FOLLOWS_POINTER = pattern('(?:store|%v = (?:load|getelementptr)) ');
/** An operand or an argument that is a global variable, or an address that Clang has worked out. */
const CONSTANT_POINTER = new RegExp(`^(ptr (?:.*? )??)(${GLOBAL}|(?:inttoptr|getelementptr)[a-z ]* \\(.*\\))$`);

const ELEMENT_TYPES: Partial<Record<string, DType>> = {
  i8: 'uint8',
  i16: 'int16',
  i32: 'int32',
  i64: 'int64',
  ptr: 'int32',
  half: 'float16',
  float: 'float32',
  double: 'float64',
};

/** A constant step that is no longer than this cannot leave the space around an allocation. */
const SHORT_STEP = 256;

/** Its size and its type. A field of a packed struct has no type, since it may lie at any address. */
function describeAccess(type: string, alignment: string): string {
  const dtype = ELEMENT_TYPES[type];
  const isAligned = dtype && Number(alignment.slice(', align '.length)) >= BYTES[dtype];
  return `i32 ${sizeOf(type)}, i32 ${isAligned ? ACCESS_TYPES.indexOf(dtype) : 0}`;
}

/** The named values that a function uses for more than to load from and to store to. */
function passedOn({ body }: IrFunction): Set<string> {
  const uses = body.map(({ text }) => (ALLOCA.test(text) || LOAD.test(text) ? '' : (STORE.exec(text)?.[1] ?? text)));
  // A compound literal can be used again only through a pointer, which is checked anyway.
  return new Set(
    uses
      .join('\n')
      .match(LOCALS)
      ?.filter((name) => !name.startsWith('%.compoundliteral')),
  );
}

class Checker {
  readonly output: Instruction[] = [];
  readonly #context: CheckContext;
  /** Library code has only its accesses checked, and leaves the site at the user's call. */
  readonly #isUsers: boolean;
  /** Pointers to the function's own variables. */
  readonly #own = new Set<string>();
  /** By pointer to an element of an array, the check to make if it is used. An address one past the end is no fault. */
  readonly #elements = new Map<string, string>();
  readonly #wideIndices = new Map<string, string>();
  /** Variables that the device may be working on. They are checked as other memory is. */
  #lendable = new Set<string>();
  readonly #labels = new Set<string>();
  #location: string | undefined;
  #temporaries = 0;

  constructor(context: CheckContext, isUsers: boolean) {
    this.#context = context;
    this.#isUsers = isUsers;
  }

  run(target: IrFunction): void {
    const { body, subprogram } = target;
    if (this.#context.isFirmware) this.#lendable = passedOn(target);
    const firstWork = body.findIndex(({ text }) => !LABEL.test(text) && !ALLOCA.test(text));
    body.forEach(({ text, location }, at) => {
      this.#location = subprogram;
      if (at === firstWork && this.#isUsers) this.#emitAtSite('call void @ks.enter()');
      this.#location = location;
      this.#emit(this.#check(this.#withNamedPointer(text)));
    });
  }

  #withNamedPointer(text: string): string {
    if (!FOLLOWS_POINTER.test(text) || !/@|inttoptr|ptr null/.test(text)) return text;
    const { items } = listAt(`(${text})`, 0);
    return items.with(1, this.#named(items[1])).join(', ');
  }

  /** Gives a name to a constant pointer that needs a check, as in `*(int *)0x80000000`. The checks go by names. */
  #named(operand: string): string {
    const [, head, constant] = CONSTANT_POINTER.exec(operand) ?? [];
    const isChecked = constant && (this.#context.isFirmware || /inttoptr \(|ptr null/.test(constant));
    return isChecked ? head + this.#define(`bitcast ptr ${constant} to ptr`) : operand;
  }

  /** Emits what must come before an instruction, and gives what stands in its place. */
  #check(text: string): string {
    let found: RegExpExecArray | null;
    if ((found = LOAD.exec(text))) return this.#load(text, found);
    if ((found = STORE.exec(text))) return this.#store(text, found);
    if ((found = ELEMENT_ADDRESS.exec(text))) return this.#address(text, found);
    const call = parseCall(text);
    if (call) return this.#call(call);
    if ((found = ALLOCA.exec(text))) {
      if (!this.#lendable.has(found[1])) this.#own.add(found[1]);
    } else if ((found = LABEL.exec(text))) this.#labels.add(`%${found[1]}`);
    else if ((found = CUT_INDEX.exec(text))) this.#wideIndices.set(found[1], found[2]);
    else if ((found = DIVISION.exec(text))) {
      this.#emitAtSite(`call void @ks.divisor(i1 ${this.#define(`icmp eq ${found[1]} ${found[2]}, 0`)})`);
    } else if (text.startsWith('br ') && text.split(/,? label /).some((target) => this.#labels.has(target))) {
      this.#emitAtSite('call void @ks.pass()');
    }
    return text;
  }

  #load(text: string, [, head, type, pointer, tail]: string[]): string {
    if (!this.#beforeAccess(pointer)) return text;
    return `${head}, ptr ${this.#define(`call ptr @ks.readable(ptr ${pointer}, ${describeAccess(type, tail)})`)}${tail}`;
  }

  #store(text: string, [, head, type, pointer, tail]: string[]): string {
    if (!this.#beforeAccess(pointer)) return text;
    this.#emit(`${head}, ptr ${this.#define(`call ptr @ks.writable(ptr ${pointer})`)}${tail}`);
    return `call void @ks.written(ptr ${pointer}, ${describeAccess(type, tail)})`;
  }

  /** Whether the pointer may be null or a device's. */
  #beforeAccess(pointer: string): boolean {
    const indexCheck = this.#elements.get(pointer);
    if (indexCheck || !this.#isOwn(pointer)) this.#emitAtSite(indexCheck);
    return !this.#isOwn(pointer);
  }

  #isOwn(pointer: string | undefined): boolean {
    return pointer === undefined || pointer[0] === '@' || this.#own.has(pointer);
  }

  #address(text: string, [, result, unsigned, operands]: string[]): string {
    const [type, base, first, second] = listAt(`(${operands})`, 0).items;
    const [pointer, index] = [valueOf(base), valueOf(second ?? first)!];
    const isVariable = index[0] === '%';
    if (this.#isOwn(pointer)) this.#own.add(result);
    if (!this.#isUsers) return text;
    if (second) {
      // An array of one element often stands for a longer one at the end of a struct.
      const count = Number(/^\[(\d+) x/.exec(type)?.[1]);
      const check =
        count > 1 && (isVariable || Number(index) >>> 0 >= count)
          ? `call void @ks.index(i64 ${this.#wideIndices.get(index) ?? this.#define(`sext ${second} to i64`)}, i64 ${count})`
          : undefined;
      const checks = [this.#elements.get(pointer!), check].filter(Boolean);
      if (checks.length > 0) this.#elements.set(result, checks.join('\n'));
      return text;
    }
    if (!isVariable && Math.abs(Number(index)) <= SHORT_STEP) return text;
    this.#own.delete(result);
    const wide = this.#wideIndices.get(index) ?? this.#define(`${unsigned ? 'zext' : 'sext'} ${first} to i64`);
    return `${result} = call ptr @ks.offset(${base}, i64 ${wide}, i64 ${sizeOf(type, 'i64')})`;
  }

  #call(call: Call): string {
    const { callee } = call;
    const intrinsic = /^@llvm\.(\w+)/.exec(callee)?.[1];
    const isMemory = intrinsic?.startsWith('mem');
    if (intrinsic && !isMemory && intrinsic !== 'trap') return printCall(call);
    const site = this.#emitAtSite();
    if (site > 0) this.#context.noteCall(callee, site);
    if (isMemory) {
      const args = call.args.map((arg) => this.#named(arg));
      const pointers = args.filter((arg) => arg.startsWith('ptr ')).map(valueOf);
      for (const pointer of pointers) this.#emit(this.#elements.get(pointer!));
      if (pointers.every((pointer) => this.#isOwn(pointer))) return printCall(call);
      // Clang gives the length of an initialiser in 64 bits.
      const length = args[2].startsWith('i64 ') ? `i32 ${this.#define(`trunc ${args[2]} to i32`)}` : args[2];
      return `call void @ks.${intrinsic === 'memset' ? 'fill' : 'copy'}(${args[0]}, ${args[1]}, ${length})`;
    }
    const { isFirmware, strings } = this.#context;
    const checked = { ...call, args: call.args.map((arg) => this.#argument(copiedType(arg) ? this.#named(arg) : arg)) };
    return printCall(isFirmware ? checked : matchFormat(checked, strings, (text) => this.#define(text)));
  }

  #argument(argument: string): string {
    const pointer = valueOf(argument);
    if (!argument.startsWith('ptr ') || this.#isOwn(pointer)) return argument;
    const type = copiedType(argument);
    if (type) {
      const copy = this.#define(`call ptr @ks.readable(ptr ${pointer}, i32 ${sizeOf(type)}, i32 0)`);
      return argument.slice(0, -pointer!.length) + copy;
    }
    // An object or a reference.
    if (this.#isUsers && argument.includes(' dereferenceable(')) this.#emit(`call void @ks.object(ptr ${pointer})`);
    return argument;
  }

  #emit(text: string | undefined): void {
    if (text) this.output.push({ text, location: this.#location });
  }

  /** Notes the current site for the runtime, and gives it. */
  #emitAtSite(text?: string): number {
    const site = this.#isUsers ? this.#context.siteOf(this.#location) : 0;
    if (site > 0) this.#emit(`store i32 ${site}, ptr @__ks_site`);
    this.#emit(text);
    return site;
  }

  #define(expression: string): string {
    const name = `%ks.${this.#temporaries++}`;
    this.#emit(`${name} = ${expression}`);
    return name;
  }
}

export function addChecks(target: IrFunction, context: CheckContext, isUsers: boolean): void {
  const checker = new Checker(context, isUsers);
  checker.run(target);
  target.body = checker.output;
}
