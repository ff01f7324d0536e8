(invocation_expression function: (identifier) @call)
(invocation_expression function: (member_access_expression name: (identifier) @call))
(object_creation_expression type: (identifier) @new)
(class_declaration name: (identifier) @class)
(struct_declaration name: (identifier) @class)
(interface_declaration name: (identifier) @interface)
(method_declaration name: (identifier) @method)
(constructor_declaration name: (identifier) @constructor)
(variable_declarator name: (identifier) @variable)
(parameter name: (identifier) @parameter)
["if" "else" "for" "foreach" "while" "do" "switch" "case" "break" "continue" "return" "yield"
 "throw" "try" "catch" "finally" "lock" "await" "&&" "||" "??"] @keyword
