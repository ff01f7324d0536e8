; The words that Ada4DP reads. A capture's name says what kind of word it is.
(method_invocation name: (identifier) @call)
(explicit_constructor_invocation constructor: (_) @call)
(class_declaration name: (identifier) @class)
(record_declaration name: (identifier) @class)
(enum_declaration name: (identifier) @enum)
(interface_declaration name: (identifier) @interface)
(annotation_type_declaration name: (identifier) @interface)
(method_declaration name: (identifier) @method)
(constructor_declaration name: (identifier) @constructor)
(compact_constructor_declaration name: (identifier) @constructor)
(enum_constant name: (identifier) @variable)
(variable_declarator name: (identifier) @variable)
(formal_parameter name: (identifier) @parameter)
(object_creation_expression type: [
  (type_identifier) @new
  (scoped_type_identifier (type_identifier) @new .)
  (generic_type (type_identifier) @new)
  (generic_type (scoped_type_identifier (type_identifier) @new .))])
(ternary_expression "?" @keyword)
["if" "else" "for" "while" "do" "switch" "case" "break" "continue" "return" "yield" "throw" "try"
 "catch" "finally" "synchronized" "assert" "instanceof" "&&" "||" "->" "::"] @keyword
