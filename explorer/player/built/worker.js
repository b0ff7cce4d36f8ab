// Built by make player. Do not edit.
var m="/site",E=`
import sys
sys.path.insert(0, "${m}")
sys.dont_write_bytecode = True
from explorer.scene import routing
routing.engine = layout
from explorer.course.site.worker.messages import answer
answer`,y;function i(t){postMessage(t)}function T(){let t=fetch,o=0,s=0,p=r=>{o+=r.length;let n=Math.min(100,Math.floor(100*o/125e5));return n>s&&(s=n,i({percent:n})),r};return self.fetch=async(r,n)=>{try{let{ok:a,status:u,body:l}=await t(r,n);if(!a||!l)throw new Error(`status ${u}`);let c=new TransformStream({transform:(w,e)=>e.enqueue(p(w))}),h=await new Response(l.pipeThrough(c)).arrayBuffer(),f=`${r}`.endsWith(".wasm")?"wasm":"octet-stream";return new Response(h,{headers:{"content-type":`application/${f}`}})}catch(a){throw i({failed:`${r}: ${a}`}),a}},()=>self.fetch=t}async function $({folder:t,loader:o,runtime:s,stamp:p}){let r=e=>new URL(`${e}?v=${p}`,import.meta.url).href,n=new URL(t,new URL("..",import.meta.url)).href,a=T(),u=Promise.all([import(n+o),import(n+s)]),l=import(r("graphviz.js")),[c,h,f]=await Promise.all([u.then(([{loadPyodide:e},{default:g}])=>e({indexURL:n,createPyodideModule:g})),l.then(({Graphviz:e})=>e.load()),fetch(r("python.zip")).then(e=>e.arrayBuffer())]);a(),c.unpackArchive(f,"zip",{extractDir:m});let w=e=>h.layout(e,"json","nop2");y=c.runPython(E,{globals:c.toPy({layout:w})})}onmessage=async({data:t})=>{try{if("source"in t)await $(t.source),i({reply:null});else{let o=s=>i({printed:s});i(JSON.parse(y(t.page,JSON.stringify(t.request),o)))}}catch(o){i({failed:`${o}`.trim().split(`
`).at(-1)??""})}};
