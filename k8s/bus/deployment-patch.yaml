# These go at the end of the list, since a variable can refer only to earlier ones.
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: COXSWAIN_CLUSTER, value: "true"}
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: COXSWAIN_BUS_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: COXSWAIN_BUS_PORT, value: "5801"}
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: COXSWAIN_BUS_MEMBERS, value: coxswain-members}
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: COXSWAIN_BUS_TLS_SECRET, value: $(POD_NAMESPACE)/coxswain-bus-tls}
- op: add
  path: /spec/template/spec/containers/0/ports/-
  value: {name: membership, containerPort: 5701}
- op: add
  path: /spec/template/spec/containers/0/ports/-
  value: {name: bus, containerPort: 5801}
