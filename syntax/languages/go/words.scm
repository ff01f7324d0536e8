(call_expression function: (identifier) @call)
(call_expression function: (selector_expression field: (_) @call))
(composite_literal type: (type_identifier) @new)
(type_spec name: (_) @class)
(function_declaration name: (_) @method)
(method_declaration name: (_) @method)
(var_spec name: (identifier) @variable)
(short_var_declaration left: (expression_list (identifier) @variable))
(parameter_declaration name: (identifier) @parameter)
["if" "else" "for" "switch" "select" "case" "break" "continue" "return" "goto" "defer" "go" "&&"
 "||" "<-"] @keyword
