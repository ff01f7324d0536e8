[(method_declaration name: (_) @name)
 (constructor_declaration name: (_) @name)
 (compact_constructor_declaration name: (_) @name)
 (annotation_type_element_declaration name: (_) @name)] @function
