use offramp_syntax::ir::{self, Argument, Expr, Type};

use super::Evaluator;
use super::heap::{Kind, ObjectId};
use super::value::{Closure, Taint, Value, Values};

impl<'a> Evaluator<'a> {
    pub(super) fn eval(&mut self, expr: &'a Expr<'a>) -> Value<'a> {
        if !self.descend() {
            return Value::UNKNOWN;
        }
        let value = self.evaluate(expr);
        self.ascend();
        value
    }

    fn evaluate(&mut self, expr: &'a Expr<'a>) -> Value<'a> {
        match *expr {
            Expr::Null => Value::Null,
            Expr::Bool(value) => Value::Bool(value),
            Expr::Integer(value) => Value::Integer(value),
            Expr::Fraction(value) => Value::Fraction(value),
            Expr::Less([left, right]) => {
                let (left, right) = (self.eval(left), self.eval(right));
                self.less(left, right)
            }
            Expr::Text(literal) => self.text(literal.text, self.site(literal.offset), Taint::NONE),
            Expr::Name(name) => self.variable(name),
            Expr::This | Expr::Super => self.this(),
            Expr::Computed(operands) => {
                Value::Data(operands.iter().fold(Taint::NONE, |taint, operand| {
                    let operand = self.eval(operand);
                    taint | self.taint(operand)
                }))
            }
            Expr::Template(parts) => {
                let parts = self.eval_all(parts);
                self.concatenate(&parts)
            }
            Expr::Join(operands) => {
                let operands = self.eval_all(operands);
                self.add(&operands)
            }
            Expr::Member(member) if matches!(member.object, Expr::Super) => {
                self.inherited(member.name)
            }
            Expr::Member(member) => {
                let object = self.eval(&member.object);
                self.member_at(object, member.name, self.site(member.offset))
            }
            Expr::Index([object, key]) => {
                let (object, key) = (self.eval(object), self.eval(key));
                self.index(object, key)
            }
            // A tag of the repository's own usually only tidies its text.
            Expr::Call(
                call @ ir::Call { is_tag: true, arguments: [Argument::Positional(text)], .. },
            ) => match self.eval_call(call) {
                result if result.is_traced() || self.taint(result).has(Taint::FETCHED) => result,
                _ => self.eval(text),
            },
            Expr::Call(call) => self.eval_call(call),
            Expr::Unqualified(name) => self.free_name(name, true),
            Expr::Label(name) => match self.variable(name.text) {
                Value::Unknown(_) => self.text(name.text, self.site(name.offset), Taint::NONE),
                constant => constant,
            },
            Expr::Grow([list, more]) => {
                let (list, more) = (self.eval(list), self.eval(more));
                self.grown(list, more)
            }
            Expr::Build(call) => self.eval_build(call),
            Expr::Out(place) => self.eval(place),
            Expr::Results(values) => {
                let values = self.eval_all(values);
                self.results(values.to_vec())
            }
            Expr::Is([subject, class]) => {
                let subject = self.eval(subject);
                self.is_instance(subject, class).value()
            }
            Expr::Entries(collection) => {
                let collection = self.eval(collection);
                self.keyed_items(collection)
            }
            Expr::Record(record) => self.eval_record(record),
            Expr::List(items) => {
                let list = self.allocate(Kind::List, self.site(0));
                self.object_mut(list).items.reserve_exact(items.len());
                items.iter().for_each(|item| self.append(list, item));
                Value::Object(list)
            }
            Expr::Collect(block) => {
                let list = self.allocate(Kind::List, self.site(0));
                let outer = self.frame.yielded.replace(list);
                self.run(block);
                self.frame.yielded = outer;
                Value::Object(list)
            }
            Expr::Yield(item) => {
                self.frame.yielded.inspect(|&list| self.append(list, item));
                Value::UNKNOWN
            }
            Expr::Function(function) => self.close_over(function, None),
            Expr::Class(class) => self.define_class(class),
            Expr::Decorated(definition, decorators) => {
                let definition = self.eval(definition);
                self.decorate(definition, decorators)
            }
            Expr::KindOf(operand) => {
                let operand = self.eval(operand);
                self.for_options(operand, |this, option| {
                    this.kind_of(option)
                        .map_or(Value::DATA, |kind| this.text(kind, this.site(0), Taint::NONE))
                })
            }
            Expr::Not(operand) => self.test(operand).not().value(),
            Expr::And(operands) => self.short_circuit(operands, true),
            Expr::Or(operands) => self.short_circuit(operands, false),
            Expr::Coalesce([value, default]) => {
                let value = self.eval(value);
                self.or_default(value, default)
            }
            Expr::Equal([left, right]) => {
                let (left, right) = (self.eval(left), self.eval(right));
                self.note_comparison(left, right);
                self.equal(left, right).value()
            }
            Expr::In([item, container]) => {
                let (item, container) = (self.eval(item), self.eval(container));
                self.contains(container, item).value()
            }
            Expr::Conditional(parts) => self.conditional(parts),
            Expr::Assign((target, value)) => {
                let value = self.eval(value);
                self.assign(target, value);
                value
            }
            Expr::Sequence(parts) => parts.iter().fold(Value::Null, |_, part| self.eval(part)),
            Expr::Load(name) => {
                let name = self.eval(name);
                self.load_named(name)
            }
            Expr::Imported(import) => self.import(self.frame.file, import),
            Expr::Enter(manager) => {
                let manager = self.eval(manager);
                self.enter(manager)
            }
            Expr::Cast((value, declared)) => {
                let is_placeholder = matches!(value, Expr::Null)
                    && !matches!(declared, Type::Data | Type::Choice(_));
                let value = if is_placeholder {
                    self.join(Value::Null, Value::UNKNOWN)
                } else {
                    self.eval(value)
                };
                self.refine(value, *declared, self.frame.file)
            }
        }
    }

    fn eval_all(&mut self, exprs: &'a [Expr<'a>]) -> Values<'a> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn append(&mut self, list: ObjectId, item: &'a Argument<'a>) {
        match item {
            Argument::Positional(item) | Argument::Keyword(_, item) => {
                let item = self.eval(item);
                self.push(list, item);
            }
            Argument::Spread(items) | Argument::SpreadKeywords(items) => {
                let items = self.eval(items);
                self.extend(list, items);
            }
        }
    }

    fn eval_record(&mut self, record: &'a ir::Record<'a>) -> Value<'a> {
        let site = self.site(record.offset);
        let id = self.allocate(if record.is_map { Kind::Map } else { Kind::Record }, site);
        self.object_mut(id).fields.reserve_exact(record.entries.len());
        let mut may_repeat_keys = false;
        for (key, value) in record.entries {
            let value = self.eval(value);
            match key {
                Some(Expr::Text(key)) if !may_repeat_keys => {
                    self.note_field(key.text, value);
                    self.object_mut(id).fields.push((key.text, value));
                }
                Some(key) => {
                    let key = self.eval(key);
                    self.set_index(Value::Object(id), key, value, site);
                }
                None => {
                    may_repeat_keys = true;
                    self.spread(id, value);
                }
            }
        }
        Value::Object(id)
    }

    pub(super) fn close_over(
        &mut self,
        function: &'a ir::Function<'a>,
        home: Option<ObjectId>,
    ) -> Value<'a> {
        let scope = self.capture();
        let closure = self.arena.alloc(Closure {
            function,
            name: function.name,
            name_site: self.site(function.start),
            file: self.frame.file,
            scope,
            home,
        });
        self.modules.function_of(closure).closure = Some(closure);
        Value::Function(closure)
    }

    fn add(&mut self, operands: &[Value<'a>]) -> Value<'a> {
        let kind_of = |this: &Self, value: &Value<'a>| {
            value.options().iter().find_map(|option| {
                if let Value::Object(id) = option { Some(this.object(*id).kind) } else { None }
            })
        };
        // A path joined to a name is a path, and a query joined to a clause is a query.
        if let Some(&library @ Value::Library(_)) =
            operands[0].options().iter().find(|option| !option.is_vague())
        {
            let taint =
                operands.iter().fold(Taint::NONE, |taint, &operand| taint | self.taint(operand));
            return self.library_with_taint(library, taint);
        }
        if operands.iter().any(|operand| operand.texts().next().is_some()) {
            return self.concatenate(operands);
        }
        match operands.iter().find_map(|operand| kind_of(self, operand)) {
            Some(Kind::List) => self.chain(operands, self.site(0)),
            Some(Kind::Map) => {
                let map = self.allocate(Kind::Map, self.site(0));
                operands.iter().for_each(|&operand| self.spread(map, operand));
                Value::Object(map)
            }
            _ => Value::Data(
                operands.iter().fold(Taint::NONE, |taint, &operand| taint | self.taint(operand)),
            ),
        }
    }
}
