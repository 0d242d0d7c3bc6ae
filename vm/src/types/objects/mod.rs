//! Classes, roles, objects, namespaces and multi dispatch.
