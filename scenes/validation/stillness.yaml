name: stillness
doc: The farthest that any particle of a soil has moved since a time.
parameters: {since: {unit: s}}
fields: {mark: {type: vector, unit: m}}
groups: [soil]
globals: {farthest: max(length(i.displacement - i.mark))}
step: "i.mark = t <= since ? i.displacement : i.mark"
