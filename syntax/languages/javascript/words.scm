(call_expression function: (identifier) @call)
(call_expression function: (member_expression property: (_) @call))
(new_expression constructor: (identifier) @new)
(class_declaration name: (_) @class)
(function_declaration name: (identifier) @method)
(method_definition name: (_) @method)
(variable_declarator name: (identifier) @variable)
(ternary_expression "?" @keyword)
["if" "else" "for" "while" "do" "switch" "case" "break" "continue" "return" "yield" "throw" "try"
 "catch" "finally" "await" "instanceof" "&&" "||" "??" "=>"] @keyword
